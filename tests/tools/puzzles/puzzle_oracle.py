"""Puzzles in plain Python: the whole tree, with no pruning and no merging."""

import oracle


def meets(goal, steps, final, earlier_steps):
    """`steps` are this turn's (groups, garbage cleared)."""

    def reaches(number):
        return number >= goal.number if goal.at_least else number == goal.number

    def sizes(groups):
        return [len(cells) for color, cells in groups if color in goal.puyos]

    def count(groups, garbage):
        return sum(sizes(groups)) + len(garbage) * ("#" in goal.puyos)

    def colors(steps):
        return len({color for groups, _ in steps for color, _ in groups})

    match goal.kind:
        case "clear":
            return not set(goal.puyos) & set("".join(final))
        case "colors":
            return reaches(colors(earlier_steps + steps))
        case "count":
            return reaches(sum(count(*step) for step in earlier_steps + steps))
        case "chain":
            return reaches(len(steps))
        case "chain_and_clear":
            return reaches(len(steps)) and not set(goal.puyos) & set("".join(final))
        case "colors_at_once":
            return any(reaches(colors([step])) for step in steps)
        case "count_at_once":
            return any(reaches(count(*step)) for step in steps)
        case "places":
            return any(reaches(len(sizes(groups))) for groups, _ in steps)
    assert goal.kind == "connection"
    return any(reaches(size) for groups, _ in steps for size in sizes(groups))


def take_turn(board, turn):
    """Yield (moves, steps, final board) for each way to take it, in the order of moves."""
    if isinstance(turn, str):
        moves = oracle.distinct_moves(board, turn)
        ways = (((move,), oracle.place(board, turn, move)) for move in moves)
    else:
        ways = [((), oracle.drop_garbage(board, turn.counts))]
    for moves, placed in ways:
        steps = list(oracle.steps(placed))
        yield moves, [step[:2] for step in steps], steps[-1][-1] if steps else placed


def grow(board, turns, keep=list):
    """Return the tree as (moves, steps, final board, subtree) for each way to take a turn.

    With `keep=iter` it grows only as it is read, and can be read once.
    """
    return keep(
        (moves, steps, final, [] if oracle.is_dead(final) else grow(final, turns[1:], keep))
        for moves, steps, final in (take_turn(board, turns[0]) if turns else ())
    )


def solutions(tree, goal, earlier_steps=()):
    """Yield them in sorted order."""
    for moves, steps, final, below in tree:
        if meets(goal, steps, final, [*earlier_steps]):
            yield moves
        else:
            yield from (moves + rest for rest in solutions(below, goal, [*earlier_steps, *steps]))
