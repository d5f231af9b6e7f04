"""The rules in plain Python, written to be obviously right. Every kernel is held to this.

A board is a list of 13 strings, the hidden row first.
"""

from functools import cache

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


@cache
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
        group, frontier = {(row, column)}, [(row, column)]
        while frontier:
            for r, c in neighbors(*frontier.pop()):
                if board[r][c] == color and (r, c) not in group:
                    group.add((r, c))
                    frontier.append((r, c))
        seen |= group
        found.append((color, group))
    return found


def settle(board):
    columns = [
        "".join(column).replace(".", "").rjust(13, ".") for column in zip(*board, strict=True)
    ]
    return ["".join(row) for row in zip(*columns, strict=True)]


def paint(board, cells, letter):
    rows = list(board)
    for r, c in cells:
        if 0 <= r <= 12:
            rows[r] = rows[r][:c] + letter + rows[r][c + 1 :]
    return rows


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


def heights(board):
    return tuple(len("".join(column).lstrip(".")) for column in zip(*board, strict=True))


def drop(board, column, letter):
    """A puyo that lands above the hidden row is lost."""
    return paint(board, {(12 - heights(board)[column], column)}, letter)


MOVES = [
    (column, rotation)
    for rotation in range(4)
    for column in range(6)
    if (column, rotation) not in [(0, 3), (5, 1)]
]


def child_column(column, rotation):
    return column + {1: 1, 3: -1}.get(rotation, 0)


def run_around_start(tall, limit):
    """The unbroken run of columns around column 2 that are at most `limit` high."""
    return [x for x in range(6) if max(tall[min(x, 2) : max(x, 2) + 1]) <= limit]


def columns_in_reach(tall):
    if tall[2] >= 12:
        return []
    run = run_around_start(tall, 11)
    if any(tall[x] == 11 for x in run) or (tall[1] >= 12 and tall[3] >= 12):
        return run_around_start(tall, 12)
    return run


def legal_moves(tall):
    run = columns_in_reach(tall)
    return tuple(
        move
        for move, (x, r) in enumerate(MOVES)
        if x in run and child_column(x, r) in run and not (r == 2 and tall[x] == 12)
    )


def place(board, pair, move):
    column, rotation = MOVES[move]
    puyos = [(column, pair[0]), (child_column(column, rotation), pair[1])]
    for x, letter in reversed(puyos) if rotation == 2 else puyos:
        board = drop(board, x, letter)
    return board


def play(board, pair, move):
    return resolve(place(board, pair, move))


SLOW_FALL = [0, 10, 16, 22, 24, 28, 32, 34, 36, 40, 42, 44, 46, 48]


def frames(board, pair, move):
    """Return the frames that a move takes to land, and those of its chain."""
    column, rotation = MOVES[move]
    under = [heights(board)[x] for x in (column, child_column(column, rotation))]
    if rotation == 0:
        fall = 6 if under[0] == 12 else 2 * (12 - under[0])
    elif rotation == 2:
        fall = 2 * max(11 - under[0], 6)
    else:
        split = max(under) - min(under)
        fall = 2 * max(12 - max(under), 3) + (SLOW_FALL[split] + 20 if split else 0)

    chain, before = 0, place(board, pair, move)
    for popping, garbage, _, after in steps(before):
        cleared = paint(before, garbage.union(*(cells for _, cells in popping)), ".")
        columns = ["".join(column) for column in zip(*cleared, strict=True)]
        longest_fall = max(column.lstrip(".").count(".") for column in columns)
        chain, before = chain + 50 + (2 * longest_fall + 20 if longest_fall else 0), after
    return 12 + [0, 4, 6, 8][abs(column - 2)] + fall + 20, chain


def distinct_moves(board, pair):
    return [move for move in legal_moves(heights(board)) if pair[0] != pair[1] or move < 11]


def is_dead(board):
    return heights(board)[2] >= 12


def drop_garbage(board, counts):
    """`counts` has a number for each column."""
    for column, count in enumerate(counts):
        for _ in range(count):
            board = drop(board, column, "#")
    return board


def color_counts(board):
    return tuple("".join(board).count(letter) for letter in ".RGBYP#")


def group_counts(board):
    sizes = [len(cells) for _, cells in groups(board)]
    return tuple(sizes.count(size) for size in (1, 2, 3))


def group_sizes(board):
    sizes = {cell: len(cells) for _, cells in groups(board) for cell in cells}
    return [[sizes.get((row, column), 0) for column in range(6)] for row in range(13)]


def step_counts(board):
    """Yield each step's puyos, groups, colors, garbage and score."""
    for popping, garbage, score, _ in steps(board):
        puyos, colors = sum(len(cells) for _, cells in popping), {color for color, _ in popping}
        yield puyos, len(popping), len(colors), len(garbage), score


def canonical(board):
    """Return the renamed board, and the new code of each code."""
    met = "".join("".join(column)[::-1] for column in zip(*board, strict=True)) + COLORS
    order = "".join(sorted(COLORS, key=met.index))
    codes = (0, *(order.index(letter) + 1 for letter in COLORS), 6)
    return [row.translate(str.maketrans(order, COLORS)) for row in board], codes


def lines(board, pairs, before=()):
    """Yield (chains, score, moves) for each line whose last move fires and survives."""
    for move in distinct_moves(board, pairs[0]) if pairs else ():
        chains, score, final = play(board, pairs[0], move)
        if not is_dead(final):
            if chains:
                yield chains, score, (*before, move)
            yield from lines(final, pairs[1:], (*before, move))


def best_line(found):
    return min(found, key=lambda line: (-line[1], len(line[2]), line[2]), default=(0, 0, ()))


def triggers(board, max_added=3):
    """Yield (column, color code, added, chains, score, final board) for each pile that fires."""
    if count(board):
        return
    for column in columns_in_reach(heights(board)):
        for code, letter in enumerate(COLORS, 1):
            piled = board
            for added in range(1, min(max_added, 12 - heights(board)[column]) + 1):
                piled = drop(piled, column, letter)
                chains, score, final = resolve(piled)
                if chains:
                    yield column, code, added, chains, score, final
                    break


def best_trigger(found):
    """Return (chains, score, column, color code, added)."""
    ranked = sorted((-chains, -score, added, x, code) for x, code, added, chains, score, _ in found)
    chains, score, added, column, code = ranked[0] if ranked else (0, 0, 0, 0, 0)
    return -chains, -score, column, code, added
