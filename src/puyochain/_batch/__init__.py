"""Many boards at once: `Boards`, `count_chains_batch`, their arguments, results and threads."""
