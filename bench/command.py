"""Times the command: how fast it starts, and how it counts large files. POSIX only."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Importing NumPy, as timing.py does, would count toward each child's peak memory.
SCALE = 1 / 25 if os.environ.get("PUYOCHAIN_SMOKE") == "1" else 1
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


def main() -> None:
    starts = [
        (measure(sys.executable, "-c", "import argparse"), measure(COMMAND, SAMPLE))
        for _ in range(int(50 * SCALE))
    ]
    bare, ours = (min(times)[0] for times in zip(*starts, strict=True))
    print(f"start: {ours * 1e3:.1f} ms, {ours / bare:.2f} times python -c 'import argparse'")
    for n in (int(1_000_000 * SCALE**2), int(10_000_000 * SCALE**2)):
        with tempfile.NamedTemporaryFile() as file:
            subprocess.run([COMMAND, "random", str(n)], stdout=file, check=True)
            seconds, megabytes = min(measure(COMMAND, file.name) for _ in range(3))
        print(f"{n:,} boards: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
