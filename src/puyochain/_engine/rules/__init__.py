"""The rules above the kernels, without the GIL. `Board`, `Boards` and `capi` all call these."""
