"""`puyochain count`."""

import sys
from argparse import Namespace

from puyochain._board.count import count_each
from puyochain._cli.sources import feed

_LINES = [f"{chains}\n" for chains in range(20)]
_LINES_A_WRITE = 1 << 16


def run(arguments: Namespace) -> int:
    for source in arguments.sources or ["-"]:
        waiting = bytearray()  # counts not yet printed
        for reader in feed(source, arguments.rows):
            waiting += count_each(reader.take())
            proved = len(waiting) - (reader.boards - reader.proved)
            for start in range(0, proved, _LINES_A_WRITE):
                counts = waiting[start : min(start + _LINES_A_WRITE, proved)]
                sys.stdout.write("".join([_LINES[chains] for chains in counts]))
            sys.stdout.flush()
            del waiting[:proved]
    return 0
