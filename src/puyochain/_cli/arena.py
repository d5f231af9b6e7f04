"""`puyochain arena`."""

import json
import sys
import zlib
from argparse import Namespace
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from puyochain import Board, Integer, suggest
from puyochain._cli.pictures import check_names, write_picture
from puyochain._cli.streams import stderr_is_terminal
from puyochain._formats.wording import printable
from puyochain.arena import Duel, Solo, _describe_error, duel, solo
from puyochain.versus import Player, Side, builder, duelist, novice
from puyochain.versus._players import depth_for

_BUILT_IN: dict[str, Player] = {"novice": novice, "builder": builder, "duelist": duelist}
_siblings: list[str] = []  # the modules that the last file imported from its own folder


def run(arguments: Namespace) -> int:
    if arguments.gif is not None:  # refused now, and not after the games
        if arguments.b is None:
            raise ValueError("--gif films a match, so it needs two players")
        check_names({"gif": arguments.gif})
        if not Path(arguments.gif).parent.is_dir():
            raise ValueError(f"--gif names {arguments.gif}, in a folder that does not exist")
        try:
            from puyochain.versus._film import film
        except ImportError as error:
            raise ValueError(f"--gif: {error}") from None

    players = [load_player(name) for name in (arguments.a, arguments.b) if name is not None]
    options = {name: getattr(arguments, name) for name in ("games", "seed", "workers")}

    def report(result: Duel | Solo) -> None:
        try:
            print(json.dumps(_as_json(result)) if arguments.json else result, flush=True)
        finally:  # even if the pipe is closed
            if arguments.gif is not None and isinstance(result, Duel):
                write_picture(arguments.gif, film(result.matches[0], result.names))

    try:
        play: Any = duel if len(players) == 2 else solo
        result = play(*players, **options, progress=stderr_is_terminal())
    except KeyboardInterrupt as interrupt:
        if so_far := getattr(interrupt, "_so_far", None):
            report(so_far)
        raise
    report(result)
    return 0


def _as_json(result: Duel | Solo) -> dict[str, Any]:
    if isinstance(result, Solo):
        arrays = ("score", "chains", "points", "died")
        return {name: getattr(result, name).tolist() for name in arrays} | {"cpu": result.cpu}
    numbers = ("names", "wins", "losses", "draws", "score", "interval", "cpu")
    matches = [
        {"seed": match.seed, "winner": match.winner, "moves": match.moves}
        for match in result.matches
    ]
    return {name: getattr(result, name) for name in numbers} | {"matches": matches}


def load_player(name: str) -> Player:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    if not Path(name).is_file():
        raise ValueError(f"{name} is no file, and no built-in player ({', '.join(_BUILT_IN)})")
    return _FilePlayer(name, Path(name).resolve())


class _TrialError(Exception):
    """A file has loaded, but its evaluation does not work."""


class _FilePlayer:
    """The player of a Python file. Another process is sent the path, and loads the file itself."""

    def __init__(self, name: str, path: Path) -> None:
        self.__name__, self.path = printable(name), path
        try:
            player = _player_in(path)
        except _TrialError as error:
            raise ValueError(f"{name} {error}") from error
        except (Exception, SystemExit) as error:
            raise ValueError(f"{name} does not load: {_describe_error(error)}") from error
        if player is None:
            raise ValueError(f"{name} defines no `player(me, opponent)` and no `evaluate(boards)`")
        self.player = player

    def __call__(self, me: Side, opponent: Side | None) -> Integer:
        return self.player(me, opponent)

    def __reduce__(self) -> tuple[Any, ...]:
        return _FilePlayer, (self.__name__, self.path)


@cache
def _player_in(path: Path) -> Player | None:
    module = vars(_import_file(path))
    player: Player | None = module.get("player")
    if callable(player):
        return player
    if not callable(module.get("evaluate")):
        return None
    advise = partial(suggest, evaluate=module["evaluate"], reward=module.get("reward"))
    try:
        advise(Board(), ["RG"], depth=2)  # so that Numba compiles before the clock starts
    except Exception as error:
        form = "`evaluate` gets a Boards, and returns a number for each"
        raise _TrialError(f"fails on its first boards: {_describe_error(error)}; {form}") from error
    return lambda me, opponent: advise(me.board, me.pairs, depth=depth_for(me))[0].move


def _import_file(path: Path) -> ModuleType:
    """As a script, it can import from its own folder.

    Two versions of an AI have modules of the same names, and must not be given each other's.
    """
    while _siblings:
        sys.modules.pop(_siblings.pop(), None)
    sys.path.insert(0, str(path.parent))
    module = ModuleType(f"player_{zlib.crc32(bytes(path))}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    before = set(sys.modules)
    SourceFileLoader(module.__name__, str(path)).exec_module(module)
    for name in sys.modules.keys() - before:
        file = getattr(sys.modules[name], "__file__", None) or ""
        if file.startswith(str(path.parent / name.partition(".")[0])):
            _siblings.append(name)
    return module
