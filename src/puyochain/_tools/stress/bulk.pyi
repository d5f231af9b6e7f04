def mix_cases(
    seed: int,
    start: int,
    n: int,
    rows: int,
    colors: int,
    garbage: bool,
    moves: str | None,
    drawn: bytes,
    long_chains: bytes,
) -> tuple[bytearray, bytearray]: ...
def write_lines(cells: bytes, size: int, plays: bytes) -> bytearray: ...
def read_lines(
    text: bytes, n: int, size: int
) -> tuple[int, int, bytearray, bytearray, bytearray]: ...
