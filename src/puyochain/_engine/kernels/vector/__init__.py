"""One vector algorithm (the .pxi files), built once for each instruction set."""
