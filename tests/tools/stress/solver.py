"""A judge solution that can make one of the usual mistakes: python solver.py [MISTAKE]"""

import sys

MISTAKES = [
    "a chain per group",
    "falls after each group",
    "depth for size",
    "never looks up",
    "never looks left",
    "falls one cell",
    "skips the top row",
    "skips the last column",
    "ignores one cell",
    "wraps around",
    "joins diagonals",
    "pops exactly four",
    "pops three",
    "forgets purple",
    "stops at 12",
    "stops at 17",
    "small stack",
]


def solve(rows, mistake=""):
    board = [list(row) for row in rows]
    sides = [(-1, 0), (1, 0), (0, -1), (0, 1)] + [(1, 1)] * (mistake == "joins diagonals")
    for name, side in (("never looks up", (-1, 0)), ("never looks left", (0, -1))):
        if mistake == name:
            sides.remove(side)

    def search(row, column, color, group):
        """Collect a group, and return how deep the search went."""
        column %= 6 if mistake == "wraps around" else 99
        if not (0 <= row < 12 and column < 6) or (row, column) in group:
            return 0
        if board[row][column] != color or (mistake, row, column) == ("ignores one cell", 4, 3):
            return 0
        if mistake == "small stack" and len(group) == 40:
            raise IndexError("the stack is full")
        group.add((row, column))
        return 1 + max(search(row + down, column + right, color, group) for down, right in sides)

    def fall():
        for column in range(6):
            for _ in range(1 if mistake == "falls one cell" else 12):
                holes = [r for r in range(1, 12) if board[r][column] == "." != board[r - 1][column]]
                if not holes:
                    break
                for row in range(holes[-1], -1, -1):
                    board[row][column] = board[row - 1][column] if row else "."

    chains = 0
    while mistake != f"stops at {chains}":
        groups = 0
        for row in range(mistake == "skips the top row", 12):
            for column in range(6 - (mistake == "skips the last column")):
                if board[row][column] in ".P"[: 1 + (mistake == "forgets purple")]:
                    continue
                group = set()
                depth = search(row, column, board[row][column], group)
                size = depth if mistake == "depth for size" else len(group)
                if (
                    size == 4
                    if mistake == "pops exactly four"
                    else size >= 4 - (mistake == "pops three")
                ):
                    groups += 1
                    for r, c in group:
                        board[r][c] = "."
                    if mistake == "falls after each group":
                        fall()
        while mistake == "hangs" and groups > 1:
            pass
        if not groups:
            break
        chains += groups if mistake == "a chain per group" else 1
        fall()
    return chains


if __name__ == "__main__":
    print("thinking...")
    print(solve(sys.stdin.read().split(), *sys.argv[1:]), end="\n\n")
