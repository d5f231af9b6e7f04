"""The files that `show --svg` and `--gif` write."""

import errno
import os
import shutil
from pathlib import Path

from puyochain._cli.streams import warn

_PICTURE_TYPES = {"svg", "gif", "png", "jpg", "jpeg", "webp", "avif", "bmp", "tif", "tiff", "pdf"}


def check_names(names: dict[str, str]) -> None:
    """`names` has a file's name for "svg", "gif" or both."""
    for kind, name in names.items():
        if name in ("", "-"):
            raise ValueError(
                f"--{kind} needs the name of a file, such as chain.{kind}, not {name!r}"
            )
    if len(set(map(os.path.realpath, names.values()))) < len(names):
        raise ValueError(f"--svg and --gif both name {names['gif']}; give each a file of its own")
    for kind, name in names.items():
        path = Path(name)
        named = path.suffix.lower().removeprefix(".")
        if named != kind and path.is_file() and path.stat().st_size:
            raise ValueError(f"--{kind} names the picture to write, and would overwrite {path}")
        if named != kind and named in _PICTURE_TYPES:
            warn(f"{path} will hold {kind.upper()}, not {named.upper()}; name it .{kind}")


def write_picture(name: str, picture: bytes) -> None:
    try:
        if os.path.exists(name) and not os.path.isfile(name):  # such as a pipe
            Path(name).write_bytes(picture)
        else:
            _replace(Path(os.path.realpath(name)), picture)
    except OSError as error:
        error.filename = name  # an error with no name is taken for the output's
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
