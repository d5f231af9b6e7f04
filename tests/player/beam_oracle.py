"""The beam and the terms of `Weights`, stated plainly on the oracle's boards."""

from itertools import pairwise

import oracle

PROMISE = ("chains", "added", "trigger_height", "room")
PAYOFF = ("score", "ones_left", "threes_left")


def shape_terms(board):
    heights = oracle.heights(board)
    beside = [[heights[n] for n in (x - 1, x + 1) if 0 <= n < 6] for x in range(6)]
    return {
        "puyos": sum(heights),
        "edges": heights[0] + heights[5],
        "lean": sum(heights[:3]) - sum(heights[3:]),
        "high": sum(cell != "." for cell in "".join(board[:4])),
        "roughness": sum((a - b) ** 2 for a, b in pairwise(heights)),
        "wells": sum(max(min(beside[x]) - heights[x], 0) for x in range(6)),
        "twos": oracle.group_counts(board)[1],
        "threes": oracle.group_counts(board)[2],
        "garbage": "".join(board).count("#"),
    }


def trigger_terms(board):
    """Yield the terms of each trigger of two steps or more."""
    heights = oracle.heights(board)
    for column, _, added, chains, score, left in oracle.triggers(board):
        if chains >= 2:
            yield {
                "chains": chains,
                "added": added,
                "trigger_height": heights[column],
                "room": sum(height <= heights[column] for height in heights),
                "score": score // 1000,
                "ones_left": oracle.group_counts(left)[0],
                "threes_left": oracle.group_counts(left)[2],
            }


def value(weights, shape, triggers):
    def weigh(terms, names):
        return sum(getattr(weights, name) * terms[name] for name in names)

    best = max(((weigh(each, PROMISE), weigh(each, PAYOFF)) for each in triggers), default=())
    return weigh(shape, shape) + sum(best)


def beam(root, queue, evaluate, width, stop_at=None, prune_at=5000, reward=None):
    """Return each first move's plan, as (score, chains, moves), and its value.

    `evaluate` takes a list of boards, and `reward` one parent, move, chains and score.
    """
    plans, values, kept = [(0, 0, ())] * 22, [float("-inf")] * 22, [(root, (), 0)]
    for pair in queue:
        children = {}
        for parent, before, total in kept:
            for move in oracle.distinct_moves(parent, pair):
                chains, score, board = oracle.play(parent, pair, move)
                moves = (*before, move)
                if oracle.is_dead(board):
                    continue
                if score > plans[moves[0]][0]:
                    plans[moves[0]] = score, chains, moves
                if prune_at is None or score < prune_at:
                    earned = reward(parent, move, chains, score) if reward else 0
                    children.setdefault(tuple(board), (moves, total + earned))
        if not children or (stop_at and max(plans)[0] >= stop_at):
            break
        boards = [list(board) for board in children]
        judged = zip(evaluate(boards), boards, children.values(), strict=True)
        valued = [(worth + total, board, moves, total) for worth, board, (moves, total) in judged]
        best = sorted(valued, key=lambda child: -child[0])[:width]
        kept = [child[1:] for child in best]
        values = [
            max((worth for worth, _, moves, _ in best if moves[0] == first), default=float("-inf"))
            for first in range(22)
        ]
    return plans, values
