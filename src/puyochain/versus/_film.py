"""A match as pictures of both boards, side by side. This module needs Pillow."""

from collections.abc import Iterator, Sequence
from io import BytesIO

try:
    from PIL import Image
except ImportError as error:
    raise ImportError('pictures need Pillow: pip install "pillow>=10.1"') from error

from puyochain import trace
from puyochain._engine.board import rows_of
from puyochain._engine.constants import LETTERS
from puyochain._engine.trace import frames
from puyochain._formats.drawing import Frame, Shot, gif
from puyochain.versus._match import Match, Side, describe_garbage

_TICK = 30  # frames from one picture to the next: fewer than any move or step takes
_SHOWN, _LAST_SHOWN = 250, 3000  # milliseconds, so a film runs at twice the game's speed
_TOP = 52  # pixels for a heading of two lines
_LONGEST_NAME = 24  # letters, so that a name and its verdict fit one line


def shot_of(side: Side, name: str, score: int, step: Frame | None = None) -> Shot:
    heading = f"{name}\n{describe_garbage(side)}"
    pairs = tuple(LETTERS[axis] + LETTERS[child] for axis, child in side.pairs)
    return Shot(step or Frame(rows_of(side.board)), heading, pairs, score, _SHOWN)


def picture(shots: Sequence[Shot]) -> Image.Image:
    parts = [gif._draw_shot(shot, _TOP) for shot in shots]
    width, height = parts[0].size
    whole = Image.new("RGB", (width * len(parts), height))
    for place, part in enumerate(parts):
        whole.paste(part, (place * width, 0))
    return whole


def film(match: Match, names: Sequence[str]) -> bytes:
    """Return a GIF of a finished match."""
    palette = gif._palette()
    first, *rest = (
        picture(shots).quantize(palette=palette, dither=Image.Dither.NONE)
        for shots in _shots(match, [name[-_LONGEST_NAME:] for name in names])
    )
    file, times = BytesIO(), [_SHOWN] * len(rest) + [_LAST_SHOWN]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return file.getvalue()


def _shots(finished: Match, names: list[str]) -> Iterator[list[Shot]]:
    match, tick = Match(finished.seed), 0
    # Of each player: the frame at which each step of each chain starts, its picture and its score.
    steps: tuple[list[tuple[int, Frame, int]], ...] = [], []

    def shot(player: int, side: Side, now: int, verdict: str = "") -> Shot:
        started = [step for step in steps[player] if step[0] <= now]
        score = sum(points for _, _, points in started)
        running = started[-1][1] if side.chain_left else None
        return shot_of(side, names[player] + verdict, score, running)

    for move in finished.moves:
        assert match.to_move is not None
        steps[match.to_move].extend(_steps(match.sides[match.to_move], move, match.frame))
        after = match.play(move)
        while tick < after.frame:
            sides = match._play_until(move, tick).sides
            yield [shot(player, side, tick) for player, side in enumerate(sides)]
            tick += _TICK
        match = after

    verdicts = {None: (" draws", " draws"), 0: (" wins", " loses"), 1: (" loses", " wins")}
    ends = zip(match.sides, verdicts[match.winner], strict=True)
    yield [shot(player, side, match.frame, verdict) for player, (side, verdict) in enumerate(ends)]


def _steps(side: Side, move: int, now: int) -> Iterator[tuple[int, Frame, int]]:
    """The steps of a move's chain, spread evenly over its time."""
    landing, length = side.board.frames(side.pairs[0], move)
    chain = trace(side.board.place(side.pairs[0], move))
    for number, (step, frame) in enumerate(zip(chain.steps, frames(chain), strict=False)):
        yield now + landing + number * length // chain.chains, frame, step.score
