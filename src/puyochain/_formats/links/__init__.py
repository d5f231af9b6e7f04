"""The links of the community's simulators. Strings in and out: nothing touches the network.

Each site's module has `HOSTS`, `decode(path, query)` and `encode(cells, turns)`.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from itertools import islice
from urllib.parse import unquote

from puyochain._errors import BoardError
from puyochain._formats.links import ishikawa, nexus, pndsng, puyop
from puyochain._formats.links.common import Link, Turn
from puyochain._formats.wording import quote

MAX_LINK = 65_536  # characters
SITES = {"puyop": puyop, "ishikawa": ishikawa, "pndsng": pndsng, "nexus": nexus}
_SITE_OF_HOST = {host: name for name, site in SITES.items() for host in site.HOSTS}
# Any of these makes a line a link. Other pages of Nexus's other hosts may be cited in a title.
_SIGNS = [f"{host}/{nexus.OTHER_PAGES.get(host, '')}" for host in _SITE_OF_HOST]
_WRAPPED = re.compile(r"<([^\s<>]*)>|\[[^\]]*\]\(<?([^\s<>]*)>?\)")  # <LINK> or [text](LINK)
# Where a link starts, after a label.
_START = (
    r'(?<![^\s:,;(\uff1a\uff08])(?:[<"]|\[[^\[\]]*\]\(<?)?(?:https?://)?(?:www\.)?'
    f"(?:{'|'.join(map(re.escape, _SITE_OF_HOST))})/"
)
# With one slip these still make a line a link, which after a label would pass for a title.
_PAGES = [
    *("puyop.com/s/", "pndsng.com/puyo/", "puyonexus.com/chainsim"),
    *(f"{host}/simu/" for host in ishikawa.HOSTS),
    *(f"{host}/{page}" for host, page in nexus.OTHER_PAGES.items()),
]
_PUNCTUATION = ".,;:!?)>'`*\u2026\u3001\u3002\uff09\uff0c\uff0e"  # that prose leaves after a link
# Where a link may end: before a few such marks and then what no link has.
# The dots of "..." stay together, and the parenthesis of Nexus's "?(6,12)" is the link's own.
_END = rf'(?!(?<=\.)\.)(?=[{_PUNCTUATION}]{{0,3}}(?:$|[^!-~]|[,;:"|)]|(?<!\?)\())'
_MAX_ENDS = 16  # that are tried


def is_link(text: str) -> bool:
    """Whether text is meant as a link, even a damaged one."""
    text = unquote(text).strip().lower()
    if text.startswith(("http:", "https:", "www.")):
        return True
    if "/" not in text:
        return False
    if any(sign in text for sign in _SIGNS) or re.match(r"\S*://\S*$|[\w.-]+\.[a-z]+/\S*$", text):
        return True
    return any(re.search(_with_a_slip(page), text) for page in _PAGES)


@cache
def _with_a_slip(page: str) -> str:
    halves = ((page[:at], page[at + 1 :]) for at in range(len(page)))
    return "|".join(f"{re.escape(before)}.?.?{re.escape(after)}" for before, after in halves)


def label_of(text: str) -> str:
    """Return what stands before a link, as "Answer: " may. Another link is no label."""
    start = re.search(_START, text, re.IGNORECASE)
    label = text[: start.start()] if start else ""
    return "" if not label or is_link(label) or _WRAPPED.fullmatch(text.strip()) else label


def is_broken_link(upper: str, lower: str) -> bool:
    """Whether two lines that are no links are the halves of one."""
    joined = (upper.rstrip() + lower.lstrip()).lower()
    return any(page in joined for page in _PAGES)


def may_be_rest_of_link(line: str) -> bool:
    """Whether a line under a link could be its wrapped end, and is no answer or label."""
    word = line.strip()
    is_answer = re.fullmatch("1?[0-9]|[A-Z][a-z]+", word)  # no chain is longer than 19
    return not is_answer and bool(re.fullmatch(r"[\w=&]+", word, re.ASCII))


def decode(link: str) -> Link:
    if not isinstance(link, str):
        raise TypeError(f"a link is a str, not {type(link).__name__}")
    if len(link) > MAX_LINK:
        raise BoardError(f"a link may have at most {MAX_LINK} characters")
    label = label_of(link)
    link = unquote(link.removeprefix(label)).replace("\ufeff", "").strip().strip('"')
    try:
        return _decode_address(link)
    except BoardError:
        # What follows may pass for digits of the site, and be blamed on a wall or a move.
        start = _decode_start(link)
        if start is None:
            if not link.startswith("["):  # a damaged link, whatever follows it
                _decode_address(link.partition(" ")[0])
            raise
    decoded, rest = start
    for opening, closing in ("()", "\uff08\uff09"):
        if label.count(opening) > label.count(closing):  # the link stands in parentheses
            rest = rest.removeprefix(closing).lstrip()
            if not rest:
                return decoded
    if rest.strip(_PUNCTUATION):
        raise BoardError(f"{quote(rest)} stands after the link; remove it")
    raise BoardError(f"the link has a stray {rest!r} at the end")


def _decode_start(link: str) -> tuple[Link, str] | None:
    """Return the whole link with which the text starts, if any, and the text after it."""
    address = max(link.find("]("), 0) if link.startswith("[") else 0
    for end in islice(re.compile(_END).finditer(link, address), _MAX_ENDS):
        with suppress(BoardError):
            head, rest = link[: end.start()], link[end.start() :]
            return _decode_address(head), rest.removeprefix('"').strip() or rest
    return None


def _split(link: str) -> tuple[str, str, str | None]:
    """Return the site's name, the path and the query."""
    if wrapped := _WRAPPED.fullmatch(link):
        link = wrapped[1] or wrapped[2] or link
    address = link.partition("#")[0]
    if address.lower().startswith(("http://", "https://")):
        address = address.partition("://")[2]
    host, _, rest = address.partition("/")
    name = _SITE_OF_HOST.get(host.lower().removeprefix("www."))
    if name is None:
        raise BoardError(f"{quote(link)} is no link to {', '.join(_SITE_OF_HOST)}")
    path, mark, query = rest.partition("?")
    return name, path, query if mark else None


def _decode_address(link: str) -> Link:
    name, path, query = _split(link)
    try:
        decoded: Link = SITES[name].decode(path, query)
    except BoardError as error:
        raise BoardError(f"{name} link: {error}") from None
    return decoded


def encode(cells: bytes, turns: list[Turn], site: str) -> str:
    if site not in SITES:
        raise ValueError(f"site must be one of {', '.join(SITES)}, not {site!r}")
    if turns and site not in ("puyop", "ishikawa"):
        raise ValueError(f"{site} links hold no moves; use puyop or ishikawa")
    if site != "ishikawa" and any(turn.garbage for turn in turns):
        raise ValueError(f"{site} links hold no garbage drops; use ishikawa")
    link: str = SITES[site].encode(cells, turns)
    if len(link) > MAX_LINK:
        raise ValueError(f"{len(turns)} plays do not fit a link of {MAX_LINK} characters")
    return link
