"""`puyochain count`."""

import sys
from argparse import Namespace

from puyochain._cli.sources import feed
from puyochain._engine.count import count_each

_LETTERS = b"0123456789abcdefghij".ljust(256)  # one for each count, until it gets its two digits
_LINES_A_WRITE = 1 << 16


def run(arguments: Namespace) -> int:
    for source in arguments.sources or ["-"]:
        waiting = bytearray()  # counts not yet printed
        for reader in feed(source, arguments.rows):
            waiting += count_each(reader.take())
            proved = len(waiting) - (reader.boards - reader.proved)
            for start in range(0, proved, _LINES_A_WRITE):
                sys.stdout.write(_as_lines(waiting[start : min(start + _LINES_A_WRITE, proved)]))
            sys.stdout.flush()
            del waiting[:proved]
    return 0


def _as_lines(counts: bytearray) -> str:
    """A loop over the counts would take longer than reading their boards."""
    lines = bytearray(b"\n") * (2 * len(counts))
    lines[::2] = counts.translate(_LETTERS)
    for chains in range(10, 20):
        if chains in counts:
            lines = lines.replace(_LETTERS[chains : chains + 1], b"%d" % chains)
    return lines.decode("ascii")
