"""Many boards at once: `Boards`, `count_chains_batch`, and their arguments and results."""
