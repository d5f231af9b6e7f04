"""The package's exceptions."""


class BoardError(ValueError):
    """A board's content is wrong. The message names the value and its place."""

    __module__ = "puyochain"


class KernelError(RuntimeError):
    """PUYOCHAIN_KERNEL names a kernel that this CPU cannot run."""


class IllegalMoveError(ValueError):
    """A move does not exist, or the pair cannot reach it."""

    __module__ = "puyochain"
