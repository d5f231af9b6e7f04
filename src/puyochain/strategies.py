"""Boards for Hypothesis, which you install yourself."""

from hypothesis import strategies as st

from puyochain._board.board import Board
from puyochain._input.integers import check_integer

__all__ = ["boards"]


def boards(
    *, colors: int = 5, garbage: bool = False, hidden_row: bool = False, floating: bool = False
) -> st.SearchStrategy[Board]:
    """Return a strategy for `Board`s, which shrink toward the empty one.

    By default they are those that the judge allows, and `str(board).split()` gives the 12 rows.
    `colors` is the most that a board has; each other option lets it have what the option names.
    """
    most_colors = check_integer(colors, "colors", 1, 5)
    rows = 13 if hidden_row else 12

    @st.composite
    def board(draw: st.DrawFn) -> Board:
        # Boards of few colors pop more, so the number is drawn too.
        letters = "RGBYP"[: draw(st.integers(1, most_colors))] + "#" * garbage + "." * floating
        columns = []
        for _ in range(6):
            cells = draw(st.binary(min_size=rows, max_size=rows))[: draw(st.integers(0, rows))]
            columns.append("".join(letters[cell % len(letters)] for cell in cells).ljust(13, "."))
        return Board(["".join(row) for row in zip(*columns, strict=True)][::-1])

    return board()
