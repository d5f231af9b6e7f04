"""Times the command: how fast it starts, counts large files and writes them. POSIX only."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Importing NumPy, as timing.py does, would count toward each child's peak memory.
SCALE = 1 / 25 if os.environ.get("PUYOCHAIN_SMOKE") == "1" else 1
COPIES = 5_000  # of the boards in a file: all at once, they would count as well
SAMPLE = Path(__file__).parent.parent / "examples" / "sample.txt"


def measure(*words: object) -> tuple[float, float]:
    """Run a program, and return its seconds and its peak memory in MB."""
    # Another build must not import this one.
    env = {**os.environ, "PYTHONPATH": ""} if words[0] != sys.executable else None
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, env=env) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{words} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def race(pythons: list[str], rounds: int, *words: object) -> tuple[float, str]:
    """The builds take turns. Return our best seconds, and the rest of the figures in words."""
    turns = [
        [measure(python, "-m", "puyochain", *words) for python in pythons]
        for _ in range(max(int(rounds * SCALE), 1))
    ]
    (seconds, megabytes), *others = map(min, zip(*turns, strict=True))
    ratios = "".join(f", {other / seconds:.2f} times as fast as the other" for other, _ in others)
    return seconds, f"{megabytes:.0f} MB{ratios}"


def files(boards: list[list[str]]) -> dict[str, tuple[str, int]]:
    """Each file's text, and how many copies of it to count."""

    def spell(between_cells: str = "", between_rows: str = "\n", end: str = "\n\n") -> str:
        return "".join(between_rows.join(map(between_cells.join, rows)) + end for rows in boards)

    titled = "".join(f"Case {n}\n" + "\n".join(rows) + "\n" for n, rows in enumerate(boards, 1))
    return {
        "bare": (spell(), COPIES),
        "bare, no empty lines": (spell(end="\n"), COPIES),
        "CRLF": (spell("", "\r\n", "\r\n\r\n"), COPIES),
        "a board a line": (spell("", "/", "\n"), COPIES),
        "spaced": (spell(" "), COPIES // 2),
        "CSV": (spell(",", "\r\n", "\r\n,,,,,\r\n"), COPIES // 2),
        "numbered titles": (titled, COPIES // 20),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", help="another build to take turns with")
    pythons = [sys.executable, *filter(None, [parser.parse_args().against])]

    bare, _ = min(measure(sys.executable, "-c", "import argparse") for _ in range(int(50 * SCALE)))
    seconds, figures = race(pythons, 50, SAMPLE)
    ratio = f"{seconds / bare:.2f} times python -c 'import argparse'"
    print(f"start: {seconds * 1e3:.1f} ms, {ratio}, {figures}")

    def print_row(name: str, boards: int, *words: object) -> None:
        seconds, figures = race(pythons, 3, *words)
        print(f"{name}, {boards:,} boards: {seconds / boards * 1e9:.0f} ns each, {figures}")

    n = max(int(1_000 * SCALE**2), 2)
    text = subprocess.check_output([sys.executable, "-m", "puyochain", "random", str(n)], text=True)
    for name, (piece, copies) in files([board.split() for board in text.split("\n\n")]).items():
        with tempfile.NamedTemporaryFile() as file:
            file.writelines([piece.encode()] * copies)
            file.flush()
            print_row(f"count, {name}", n * copies, file.name)
    print_row("random", n * COPIES, "random", n * COPIES)


if __name__ == "__main__":
    main()
