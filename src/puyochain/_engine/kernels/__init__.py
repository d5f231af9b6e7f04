"""The engines: flood fill, the vector kernels, and the choice among them."""
