"""The links of the community's simulators. Strings in and out: nothing touches the network.

Each site's module has `HOSTS`, `decode(path, query)` and `encode(cells, plays)`.
"""

from __future__ import annotations

import re
from urllib.parse import unquote

from puyochain._errors import BoardError
from puyochain._formats.links import ishikawa, nexus, pndsng, puyop
from puyochain._formats.links.common import Play, quote

MAX_LINK = 65_536  # characters
SITES = {"puyop": puyop, "ishikawa": ishikawa, "pndsng": pndsng, "nexus": nexus}
_SITE_OF_HOST = {host: name for name, site in SITES.items() for host in site.HOSTS}


def is_link(text: str) -> bool:
    """Whether text is meant as a link, even a damaged one."""
    text = unquote(text).strip().lower()
    if any(f"{host}/" in text for host in _SITE_OF_HOST):
        return True
    return bool(re.match(r"https?:|www\.|\S*://\S*$|[\w.-]+\.[a-z]+/\S*$", text))


def decode(link: str) -> tuple[bytes, list[Play]]:
    """Return the 78 codes of a link's field, and its plays."""
    if len(link) > MAX_LINK:
        raise BoardError(f"a link may have at most {MAX_LINK} characters")
    address = unquote(link).replace("\ufeff", "").strip().strip('"').partition("#")[0]
    if address.lower().startswith(("http://", "https://")):
        address = address.partition("://")[2]
    host, _, rest = address.partition("/")
    name = _SITE_OF_HOST.get(host.lower().removeprefix("www."))
    if name is None:
        raise BoardError(f"{quote(link.strip())} is no link to {', '.join(_SITE_OF_HOST)}")
    path, mark, query = rest.partition("?")
    try:
        decoded: tuple[bytes, list[Play]] = SITES[name].decode(path, query if mark else None)
    except BoardError as error:
        raise BoardError(f"{name} link: {error}") from None
    return decoded


def encode(cells: bytes, plays: list[Play], site: str) -> str:
    if site not in SITES:
        raise ValueError(f"site must be one of {', '.join(SITES)}, not {site!r}")
    if plays and site not in ("puyop", "ishikawa"):
        raise ValueError(f"{site} links hold no moves; use puyop or ishikawa")
    link: str = SITES[site].encode(cells, plays)
    if len(link) > MAX_LINK:
        raise ValueError(f"{len(plays)} plays do not fit a link of {MAX_LINK} characters")
    return link
