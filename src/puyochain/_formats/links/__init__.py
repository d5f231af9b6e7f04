"""The links of the community's simulators. Strings in and out: nothing touches the network."""

import re
from functools import cache
from urllib.parse import unquote

from puyochain._errors import BoardError
from puyochain._formats.links import ishikawa, sites
from puyochain._formats.links.common import Link, Turn
from puyochain._formats.wording import quote

MAX_LINK = 65_536  # characters
SITES = {
    "puyop": (["puyop.com"], sites.decode_puyop, sites.encode_puyop),
    "ishikawa": ([*ishikawa.HOSTS], ishikawa.decode, ishikawa.encode),
    "pndsng": (["pndsng.com"], sites.decode_pndsng, sites.encode_pndsng),
    "nexus": (["puyonexus.com", *sites.OTHER_PAGES], sites.decode_nexus, sites.encode_nexus),
}
_SITE_OF_HOST = {host: name for name, (hosts, _, _) in SITES.items() for host in hosts}
# Any of these makes a line a link. Other pages of Nexus's other hosts may be cited in a title.
_SIGNS = [f"{host}/{sites.OTHER_PAGES.get(host, '')}" for host in _SITE_OF_HOST]
_URL = r"[!#-&*+\--9=?-_a-{}~]"  # ASCII, but for spaces and "'`<>(),;:|
# A link in prose: bare, in quotes or <...>, or as the target of Markdown's or HTML's links.
_IN_PROSE = rf"""(?x) (?<![^\s:,;(!\uff1a\uff08])
    (?: (?P<markdown> \[ (?: !\[[^][]*\]\([^()]*\) | [^][] )* \]\( )
      | (?P<html> <\w+\s [^<>]*? (?i:href|src)= ) )?
    (?P<open> [<'`] )? "?
    (?ai: (?:https?://)? (?:www\.)? (?P<host> {"|".join(map(re.escape, _SITE_OF_HOST))} ))
    / (?P<page> {_URL}* (?: (?: (?<=\?)\([^()\s]*\) | (?<=&amp); ) {_URL}* )* )
    "? (?(open) [>'`] ) (?(markdown) \) ) (?(html) (?:\s[^<>]*|/)?> (?:.{{0,999}}?</[aA]>)? )"""
# These make a line a link even with one typo. After a label, it would otherwise pass for a title.
_PAGES = [
    *("puyop.com/s/", "pndsng.com/puyo/", "puyonexus.com/chainsim"),
    *(f"{host}/simu/" for host in ishikawa.HOSTS),
    *(f"{host}/{page}" for host, page in sites.OTHER_PAGES.items()),
]
_PUNCTUATION = ".,;:!?)>'`*\u2026\u3001\u3002\uff09\uff0c\uff0e"  # that prose leaves after a link


def is_link(text: str) -> bool:
    """Whether text is meant as a link, even a damaged one."""
    text = unquote(text).strip().lower()
    if text.startswith(("http:", "https:", "www.")):
        return True
    if "/" not in text:
        return False
    if any(sign in text for sign in _SIGNS) or re.match(r"\S*://\S*$|[\w.-]+\.[a-z]+/\S*$", text):
        return True
    return any(re.search(_with_a_typo(page), text) for page in _PAGES)


@cache
def _with_a_typo(page: str) -> str:
    halves = ((page[:at], page[at + 1 :]) for at in range(len(page)))
    return "|".join(f"{re.escape(before)}.?.?{re.escape(after)}" for before, after in halves)


def label_of(text: str) -> str:
    """Return what stands before a link, as "Answer: " may."""
    found = re.search(_IN_PROSE, unquote(text))
    return found.string[: found.start()] if found else ""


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
    text = unquote(link).replace("\ufeff", "").strip()
    found = re.search(_IN_PROSE, text)
    if not found or is_link(text[: found.start()]):
        raise BoardError(f"{quote(text)} is no link to {', '.join(_SITE_OF_HOST)}")
    host, page = found["host"], found["page"]
    label, rest = text[: found.start()], text[found.end() :]
    try:
        decoded = _decode_page(host, page)
    except BoardError:
        # A full stop may pass for a digit of the site, and be blamed on a wall or a move.
        bare = re.sub(r"(?<!\.)[.!?*]{1,3}$", "", page)
        if bare == page:
            raise
        decoded, rest = _decode_page(host, bare), page[len(bare) :] + rest
    if re.search("[(\uff08][^)\uff09]*$", label):  # the link stands in parentheses
        rest = re.sub("^[)\uff09]", "", rest)
    if rest.strip(_PUNCTUATION):
        raise BoardError(f"{quote(rest.strip())} stands after the link; remove it")
    if rest:
        raise BoardError(f"the link has a stray {rest!r} at the end")
    return decoded


def _decode_page(host: str, page: str) -> Link:
    name = _SITE_OF_HOST[host.lower()]
    _, decode_site, _ = SITES[name]
    path, mark, query = page.partition("#")[0].partition("?")
    try:
        return decode_site(path, query if mark else None)
    except BoardError as error:
        raise BoardError(f"{name} link: {error}") from None


def encode(cells: bytes, turns: list[Turn], site: str) -> str:
    if site not in SITES:
        raise ValueError(f"site must be one of {', '.join(SITES)}, not {site!r}")
    if turns and site not in ("puyop", "ishikawa"):
        raise ValueError(f"{site} links hold no moves; use puyop or ishikawa")
    if site != "ishikawa" and any(turn.garbage for turn in turns):
        raise ValueError(f"{site} links hold no garbage drops; use ishikawa")
    _, _, encode_site = SITES[site]
    link = encode_site(cells, turns)
    if len(link) > MAX_LINK:
        raise ValueError(f"{len(turns)} plays do not fit a link of {MAX_LINK} characters")
    return link
