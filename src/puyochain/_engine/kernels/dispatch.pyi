def cpu_features() -> set[str]: ...
def kernels() -> tuple[str, ...]:
    """Return the names of the kernels that this CPU can run, fastest first."""

def kernel() -> str:
    """Return the name of the kernel in use."""

def use_kernel(forced: str) -> None: ...
