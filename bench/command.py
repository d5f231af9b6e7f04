"""Times the command: how fast it starts, counts large files and writes them. POSIX only.

python bench/command.py [OTHER], where OTHER is the Python of another build to take turns with.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Importing NumPy, as timing.py does, would count toward each child's peak memory.
SCALE = 1 / 25 if os.environ.get("PUYOCHAIN_SMOKE") == "1" else 1
COPIES = 500  # of the boards in a file: all at once, they would count as well
COMMAND = Path(sys.executable).with_name("puyochain")
SAMPLE = Path(__file__).parent.parent / "examples" / "sample.txt"


def measure(*words: object) -> tuple[float, float]:
    """Run a program, and return its seconds and its peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{words} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def print_row(name: str, boards: int, *words: object) -> None:
    commands = [COMMAND, *(Path(python).with_name("puyochain") for python in sys.argv[1:])]
    turns = [
        [measure(command, *words) for command in commands] for _ in range(max(int(3 * SCALE), 1))
    ]
    (seconds, megabytes), *others = map(min, zip(*turns, strict=True))
    ratios = "".join(f", {other / seconds:.1f} times as fast as the other" for other, _ in others)
    figures = f"{seconds / boards * 1e9:.0f} ns each, {megabytes:.0f} MB{ratios}"
    print(f"{name}, {boards:,} boards: {figures}", flush=True)


def main() -> None:
    starts = [
        (measure(sys.executable, "-c", "import argparse"), measure(COMMAND, SAMPLE))
        for _ in range(int(50 * SCALE))
    ]
    (bare, _), (ours, megabytes) = map(min, zip(*starts, strict=True))
    ratio = f"{ours / bare:.2f} times python -c 'import argparse'"
    print(f"start: {ours * 1e3:.1f} ms, {ratio}, {megabytes:.0f} MB")

    n = int(10_000 * SCALE**2)
    text = subprocess.run([COMMAND, "random", str(n)], capture_output=True, check=True).stdout
    files = {
        "count": text + b"\n",
        "count, CRLF": (text + b"\n").replace(b"\n", b"\r\n"),
        "count, a board a line": text.replace(b"\n", b"/").replace(b"//", b"\n")[:-1] + b"\n",
    }
    for name, piece in files.items():
        with tempfile.NamedTemporaryFile() as file:
            file.writelines([piece] * COPIES)
            file.flush()
            print_row(name, n * COPIES, file.name)
    print_row("random", n * COPIES, "random", n * COPIES)


if __name__ == "__main__":
    main()
