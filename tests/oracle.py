"""The rules in plain Python, written to be obviously right. Every kernel is held to this.

A board is a list of 13 strings, the hidden row first.
"""

CHAIN_POWER = [
    0,
    8,
    16,
    32,
    64,
    96,
    128,
    160,
    192,
    224,
    256,
    288,
    320,
    352,
    384,
    416,
    448,
    480,
    512,
]
COLOR_BONUS = {1: 0, 2: 3, 3: 6, 4: 12, 5: 24}
GROUP_BONUS = {4: 0, 5: 2, 6: 3, 7: 4, 8: 5, 9: 6, 10: 7}
COLORS = "RGBYP"
VISIBLE = [(row, column) for row in range(1, 13) for column in range(6)]


def draw(drawing):
    """Stand rows, separated by white space or slashes, on the floor."""
    rows = drawing.replace("/", " ").split()
    return ["......"] * (13 - len(rows)) + rows


def neighbors(row, column):
    around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [(r, c) for r, c in around if 1 <= r <= 12 and 0 <= c <= 5]


def groups(board):
    """Every visible group, of any size, as (color, set of cells)."""
    found, seen = [], set()
    for row, column in VISIBLE:
        color = board[row][column]
        if color not in COLORS or (row, column) in seen:
            continue
        group, frontier = set(), [(row, column)]
        while frontier:
            r, c = frontier.pop()
            if board[r][c] == color and (r, c) not in group:
                group.add((r, c))
                frontier += neighbors(r, c)
        seen |= group
        found.append((color, group))
    return found


def settle(board):
    columns = [
        "".join(column).replace(".", "").rjust(13, ".") for column in zip(*board, strict=True)
    ]
    return ["".join(row) for row in zip(*columns, strict=True)]


def paint(board, cells, letter):
    return [
        "".join(letter if (r, c) in cells else board[r][c] for c in range(6)) for r in range(13)
    ]


def steps(board):
    """Yield each step's groups, garbage cleared, score, and the board after the fall."""
    for power in CHAIN_POWER:
        popping = [(color, cells) for color, cells in groups(board) if len(cells) >= 4]
        if not popping:
            return
        popped = {cell for _, cells in popping for cell in cells}
        garbage = {(r, c) for cell in popped for r, c in neighbors(*cell) if board[r][c] == "#"}
        bonus = power + COLOR_BONUS[len({color for color, _ in popping})]
        bonus += sum(GROUP_BONUS.get(len(cells), 10) for _, cells in popping)
        board = settle(paint(board, popped | garbage, "."))
        yield popping, garbage, 10 * len(popped) * min(max(bonus, 1), 999), board


def resolve(board):
    """Return the chain's length, its score and the final board."""
    chains = score = 0
    final = board
    for _, _, points, after in steps(board):
        chains, score, final = chains + 1, score + points, after
    return chains, score, final


def count(board):
    return resolve(board)[0]
