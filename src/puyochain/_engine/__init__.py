"""One board: `count_chains`, `Board` and traces. Nothing here loads NumPy."""
