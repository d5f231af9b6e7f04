"""Boards for Hypothesis, which you install yourself."""

from __future__ import annotations

from functools import partial
from typing import NoReturn

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import puyochain
from puyochain._engine.arguments import read_bounded, read_flag
from puyochain._engine.board import Board
from puyochain._engine.constants import COLORS, COLUMNS, LETTERS, ROWS, VISIBLE_ROWS

__all__ = ["boards"]


def boards(
    *,
    colors: puyochain.Integer = 5,
    garbage: bool = False,
    hidden_row: bool = False,
    floating: bool = False,
) -> st.SearchStrategy[Board]:
    """Return a strategy for `Board`s, which shrink toward the empty one.

    By default they are those that the judge allows, and `str(board).split()` gives the 12 rows.
    `colors` is the most that a board has; each other option lets it have what the option names.
    A bad argument raises Hypothesis's `InvalidArgument` when the strategy is used.
    """
    try:
        return _boards(
            colors=read_bounded(colors, "colors", 1, COLORS),
            garbage=read_flag(garbage, "garbage"),
            hidden_row=read_flag(hidden_row, "hidden_row"),
            floating=read_flag(floating, "floating"),
        )
    except (TypeError, ValueError) as error:
        # Raised now, in a decorator, it would fail every test of the module.
        return st.deferred(partial(_refuse, str(error)))


def _refuse(message: str) -> NoReturn:
    raise InvalidArgument(message)


def _draw_board(
    draw: st.DrawFn,
    *,
    colors: int = 5,
    garbage: bool = False,
    hidden_row: bool = False,
    floating: bool = False,
) -> Board:
    # Boards of few colors pop more, so the number is drawn too.
    letters = LETTERS[1 : 1 + draw(st.integers(1, colors))]
    letters += ("#" if garbage else "") + ("." if floating else "")
    rows = ROWS if hidden_row else VISIBLE_ROWS
    columns = []
    for _ in range(COLUMNS):
        cells = draw(st.binary(min_size=rows, max_size=rows))[: draw(st.integers(0, rows))]
        columns.append("".join(letters[cell % len(letters)] for cell in cells).ljust(ROWS, "."))
    return Board(["".join(row) for row in zip(*columns, strict=True)][::-1])


# A strategy's repr is its function's name, with the arguments that differ from the defaults.
_draw_board.__name__ = "boards"
_boards = st.composite(_draw_board)
