"""The files that `show --svg` and `--gif` write."""

import errno
import os
import shutil
from collections.abc import Sequence
from pathlib import Path


def check_names(names: dict[str, str], sources: Sequence[str] = ()) -> None:
    """`names` has a file's name for "svg", "gif" or both. `sources` are what the command reads."""
    inputs = [*map(os.stat, filter(os.path.exists, [0 if s == "-" else s for s in sources]))]
    if len(set(map(os.path.realpath, names.values()))) < len(names):
        raise ValueError(f"--svg and --gif both name {names['gif']}; give each a file of its own")
    for kind, name in names.items():
        path, ending = Path(os.path.realpath(name)), f".{kind}"
        if name in ("", "-") or Path(name).suffix.lower() not in ("", ending):
            raise ValueError(f"--{kind} needs a name such as chain{ending}, not {name!r}")
        if path.is_file() and any(os.path.samestat(path.stat(), each) for each in inputs):
            raise ValueError(f"--{kind} would overwrite {name}, which is also the input")
        if path.is_file() and path.stat().st_size and path.suffix.lower() != ending:
            raise ValueError(f"--{kind} names the picture to write, and would overwrite {path}")


def write_picture(name: str, picture: bytes) -> None:
    try:
        if os.path.exists(name) and not os.path.isfile(name):  # such as a pipe
            Path(name).write_bytes(picture)
        else:
            _replace(Path(os.path.realpath(name)), picture)
    except OSError as error:
        error.filename = name  # an error with no name would be blamed on standard output
        raise


def _replace(path: Path, picture: bytes) -> None:
    """The old file stays whole until the new one is."""
    if path.exists() and not os.access(path, os.W_OK):  # replacing it would need no permission
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".puyochain-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(picture)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
