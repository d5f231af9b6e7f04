"""One board: `count_chains`, `Board`, traces and games. Nothing here loads NumPy."""
