"""The beam and the terms of `Weights`, stated plainly on the oracle's boards."""

from itertools import compress, pairwise
from typing import NamedTuple

import oracle

RANKING_TERMS = ("chains", "added", "trigger_height", "room")
OUTCOME_TERMS = ("score", "ones_left", "threes_left")
SURE = 2**16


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
    """Yield the terms of each trigger of two steps or more that is behind no full column."""
    heights = oracle.heights(board)
    for column, _, added, chains, score, left in oracle.triggers(board):
        if chains >= 2 and column in oracle.run_around_start(heights, 11):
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

    best = max(
        ((weigh(each, RANKING_TERMS), weigh(each, OUTCOME_TERMS)) for each in triggers), default=()
    )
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
        valued = [(number + total, board, moves, total) for number, board, (moves, total) in judged]
        best = sorted(valued, key=lambda child: -child[0])[:width]
        kept = [child[1:] for child in best]
        values = [
            max(
                (number for number, _, moves, _ in best if moves[0] == first), default=float("-inf")
            )
            for first in range(22)
        ]
    return plans, values


def risks(board, seen, goal):
    """What `suggest` stands to gain and to lose on a board, with `seen` pairs known."""

    def chance(odds):
        return SURE * 10_000 // (10_000 + odds)

    garbage = "".join(board).count("#")
    held_back = min(4 * garbage, 14)
    spare = "".join(board[1:]).count(".") - held_back
    return {
        "goal_gain": (goal or 2**31 - 1) * max(spare + 1, 4) // 2,
        "by_move": chance(150 if goal else 0),
        "by_free_cells": [
            min(
                chance(min(6 * max(11 + held_back - free, 0) ** 2, 2500)),
                chance(200 * max(7 - free, 0) ** 2),
            )
            for free in range(73)
        ],
        "by_start_height": [chance(200 * max(h - 7, 0) ** 2 if garbage else 0) for h in range(14)],
        "safe_turns": 0 if garbage else seen - 1,
    }


class Way(NamedTuple):
    """A board in a beam of `suggest`, and how it was reached."""

    board: list
    moves: tuple
    chance: int
    trigger: int = 0  # its value, where children are shortlisted


def risky_beam(root, queue, falls, risks, values, width, goal, shortlists):
    """Return each first move's plan in one guess of `suggest`, as (expected, score, turns, chains).

    `values` takes a list of boards, and gives two lists: the values of shapes and of triggers.
    """
    plans, kept = [(0, 0, 0, 0)] * 22, [Way(root, (), SURE)]
    for turn, pair in enumerate(queue):
        children = {}
        for way in kept:
            for move in oracle.distinct_moves(way.board, pair):
                chains, score, board = oracle.play(way.board, pair, move)
                moves = (*way.moves, move)
                expected = (risks["goal_gain"] if score >= goal else score) * way.chance
                if not oracle.is_dead(board) and expected > plans[moves[0]][0]:
                    plans[moves[0]] = expected, score, len(moves), chains
                if not oracle.is_dead(board) and score < 5000:
                    children.setdefault(tuple(board), way._replace(board=board, moves=moves))
        if not children or any(score >= goal for _, score, _, _ in plans):
            break
        ways, places = list(children.values()), width - width * min(turn, 16) // 32
        valued = list(zip(*values([way.board for way in ways]), ways, strict=True))
        if shortlists:
            estimates = [shape + way.trigger for shape, _, way in valued]
            least = sorted(estimates, reverse=True)[: 8 * places][-1]
            valued = list(compress(valued, [estimate >= least for estimate in estimates]))
        best = sorted(valued, key=lambda child: -child[0] - child[1])[:places]
        kept = [
            after_move(way, turn, falls[turn], risks)._replace(trigger=trigger)
            for _, trigger, way in best
        ]
        if max(way.chance for way in kept) < SURE // 16:
            break
    return plans


def after_move(way, turn, columns, risks):
    heights, chance = oracle.heights(way.board), way.chance * risks["by_move"] // SURE
    if turn >= risks["safe_turns"]:
        free = "".join(way.board[1:]).count(".")
        chance = (
            chance
            * (risks["by_free_cells"][free] * risks["by_start_height"][heights[2]] // SURE)
            // SURE
        )
    board = oracle.drop_garbage(way.board, [columns >> column & 1 for column in range(6)])
    return way._replace(board=board, chance=chance)
