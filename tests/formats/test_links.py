"""Links of the four sites. The expected links follow from each format, not from our encoder."""

import re
import tracemalloc
from urllib.parse import quote

import pytest
from hypothesis import given, strategies as st

from puyochain import MOVES, Board, BoardError, Game, count_chains, format_url, parse_url
from support import SAMPLE, SAMPLE_TEXT, any_board, run

PUYOP = "https://www.puyop.com/s/"
ISHIKAWA = "https://ishikawapuyo.net/simu/pe.html?"
PNDSNG = "https://www.pndsng.com/puyo/index.html?"
NEXUS = "https://puyonexus.com/chainsim/?"
SITES = ["puyop", "ishikawa", "pndsng", "nexus"]

BOARD = Board("""
    ....#.
    RGBYP.
""")
PLAYS = (("GP", MOVES.index((4, 1))), ("BR", None))


@pytest.mark.parametrize(
    ("site", "link"),
    [
        ("puyop", PUYOP + "MasE"),
        ("ishikawa", ISHIKAWA + "MasE"),
        ("pndsng", PNDSNG + "a70gabecdfa"),
        ("nexus", NEXUS + "w=6&h=12&hr=1&chain=10475680"),
    ],
)
def test_fields(site, link):
    assert format_url(BOARD, site=site) == link
    for spelling in (link, quote(link, safe=""), f' "{link[8:]}"\n', link.replace("https", "HTTP")):
        assert parse_url(spelling) == Game(BOARD, ())
        assert Board(spelling) == BOARD


@pytest.mark.parametrize(
    "link",
    [
        PUYOP + "=60123450",
        PUYOP + "00MasE/?from=a-friend#top",
        ISHIKAWA + "~00006.12345",
        "http://ips.karou.jp/simu/pn.html?MasE___u02",
        PNDSNG + "a" * 70 + "gabecdfa",
        NEXUS + "chain=10475680",
        NEXUS + "?10475680",
        NEXUS + "?(6,12,1)10475680",
        NEXUS + "?(6,12)10475680",
        "http://puyonexus.net/chainsim/?chain=10475680",
        "http://www.inosendo.com/puyo/rensim/??10475680",
        "http://www.inosendo.com/puyo/rensim/?10475680",
        f"Answer: {PUYOP}MasE",
        *(ISHIKAWA + "MasE" + goal for goal in ("__u02", "___u021", "__u021")),
        f"<{PUYOP}MasE>",
        *(form.format(f"{PUYOP}MasE") for form in ("({})", "(see {})", "\uff08{}\uff09", "(<{}>)")),
        f"Stairs ({NEXUS}?(6,12)10475680)",
        f"[board #1]({NEXUS}?(6,12)10475680)",
        f"[{PUYOP}1](<{PUYOP}MasE>)",
        f"[![figure](https://example.com/a.png)]({PUYOP}MasE)",
        f"`{PUYOP}MasE`",
        f'<a href="{NEXUS}w=6&amp;chain=10475680">my chain</a>',
        f"See <A class=x HREF='{PUYOP}MasE' target=_blank><img src=a.png></A>",
        *(
            form.format(NEXUS[:-1] + "chainimage.php?w=6&h=12&chain=10475680")
            for form in ("{}", "![figure]({})", '<img src="{}" alt="a chain">')
        ),
    ],
)
def test_other_spellings(link):
    assert parse_url(link) == Game(BOARD, ())
    assert Board(link) == BOARD


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("stray", [".", ",", ")", ").", "...", "\u3002"])
@pytest.mark.parametrize("form", ["{}", "<{}>", "[board]({})"])
def test_a_stray_end_is_named(site, stray, form):
    with pytest.raises(BoardError, match=re.escape(f"a stray {stray!r} at the end")):
        parse_url(form.format(format_url(BOARD, site=site)) + stray)


@pytest.mark.parametrize("link", [*(format_url(BOARD, site=s) for s in SITES), NEXUS + "?(6,12)4"])
@pytest.mark.parametrize("form", ["{}", "<{}>", "[a board]({})", "({})", 'Stairs,"{}"'])
def test_what_follows_a_link_is_named(link, form):
    for rest in (" (3 chains)", ",3", ";3", "\t3", ":3", "(3)", ". Next", " #3", "\u3067\u3059"):
        with pytest.raises(BoardError, match=re.escape(f"{rest.strip()!r} stands after the link")):
            parse_url(form.format(link) + rest)


def test_digits_after_the_parenthesis_do_not_join_the_link():
    with pytest.raises(BoardError, match="'3' stands after the link"):
        parse_url(f"({PUYOP}MasE)3")


def test_ishikawa_rows_are_padded_on_the_right():
    assert parse_url(ISHIKAWA + "~1..2222223").board == Board("R...../....../GGGGGG/B.....")


@pytest.mark.parametrize(
    ("site", "link"),
    [("puyop", PUYOP + "MasE_9Ga0"), ("ishikawa", ISHIKAWA.replace("/pe.", "/pv.") + "MasE_Ok41")],
)
def test_moves(site, link):
    assert format_url(BOARD, PLAYS, site=site) == link
    assert parse_url(link) == Game(BOARD, PLAYS)


any_plays = st.lists(
    st.tuples(st.text("RGBYP", min_size=2, max_size=2), st.none() | st.integers(0, 21))
)


@pytest.mark.parametrize("site", SITES)
@given(any_board() | st.just(["......"] * 13), any_plays)
def test_round_trip(site, rows, plays):
    plays = tuple(plays) if site in SITES[:2] else ()
    assert parse_url(format_url(rows, plays, site=site)) == Game(Board(rows), plays)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (PUYOP + "7", "a hard puyo"),
        (PUYOP + "%5B", "a hard puyo"),
        (PUYOP + "=18", "an iron puyo"),
        (PUYOP + "=9", "a wall"),
        (PUYOP + "1" * 40, "overflows"),
        (PUYOP + "Ma!E", "'!' is no digit"),
        (PUYOP + "=\u0663", "'\u0663' stands after"),
        (PUYOP + "_9", "cut in half"),
        (PUYOP + "_9 is my board", "cut in half"),
        (PUYOP + "_9Gp8", "move 2, 'p8': .* garbage move"),
        (PUYOP + "_12", "not a pair's move"),
        (PUYOP + "_1e", "outside the field"),
        ("https://www.puyop.com/", "only /s/"),
        (ISHIKAWA + "7", "a wall"),
        (ISHIKAWA + "~8", "an iron puyo"),
        (ISHIKAWA + "~" + "." * 13, "overflows"),
        (ISHIKAWA + "_31", "not a pair"),
        (ISHIKAWA + "_4M", "not a placement"),
        (ISHIKAWA + "1_41_41", "only a goal"),
        (ISHIKAWA + "1___u02!1", "only a goal"),
        (ISHIKAWA + "1___u0211", "only a goal"),
        (ISHIKAWA + "1_41_u02", "only a goal"),
        (f"[a]({PUYOP}1?) [b]({PUYOP}2)", "stands after the link"),
        (ISHIKAWA[:-1], "holds a board"),
        (PNDSNG + "a77", "77 cells, 78 expected"),
        (PNDSNG + "a78b", "run length overflows"),
        (PNDSNG + "a" + "9" * 9000, "run length overflows"),
        (PNDSNG + "b0a78", "starts with 0"),
        (PNDSNG + "a77j", "a point puyo"),
        (PNDSNG + "a77z", "'z' is no cell"),
        (NEXUS + "chain=4C", "a sun puyo"),
        (NEXUS + "chain=9", "'9' is no cell"),
        (NEXUS + "w=7&chain=4", "other field sizes"),
        (NEXUS + "w=6&amp;hr=2&chain=4", "other field sizes"),
        (NEXUS + "?(6,13,1)4", "other field sizes"),
        (NEXUS + "?(6,13)4", "other field sizes"),
        (NEXUS + "?(6)4", "size is not"),
        (NEXUS + "w=&chain=4", "other field sizes"),
        (NEXUS + "chain=4&chain=5", "given twice"),
        (NEXUS + "w=6", "holds a board"),
        ("https://puyonexus.com/chainsim/chain/a1b2c", "key to the site's database"),
        ("https://puyop.com.example/s/1", "is no link to"),
        (f"<{PUYOP}Ma", "is no link to"),  # it was cut short
        (f'<a href="{PUYOP}Ma\xe9sE">a</a>', "is no link to"),
        (PUYOP + "0" * 70_000, "at most 65536"),
    ],
    ids=lambda text: ascii(text[-24:]),
)
def test_refused_by_name(link, cause):
    tracemalloc.start()
    with pytest.raises(BoardError, match=cause):
        parse_url(link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize("site", [*SITES[2:], "elsewhere"])
def test_moves_for_a_site_without_them(site):
    with pytest.raises(ValueError, match="puyop"):
        format_url(BOARD, PLAYS, site=site)


def test_the_command_takes_links_as_arguments_and_lines():
    links = [format_url(SAMPLE, site=site) for site in SITES]
    assert run(*links, quote(links[0], safe="")) == (0, "3\n" * 5, "")
    hidden = format_url(["R.....", *["R....."] * 3, *["#....."] * 9])
    text = f"Title\n{links[0]}\n{hidden}\n{SAMPLE_TEXT}{format_url(SAMPLE, PLAYS[1:])}"
    assert run(text=text) == (0, "3\n0\n3\n3\n", "")


def test_counting_refuses_placed_moves():
    link = format_url(SAMPLE, PLAYS)
    status, out, err = run(link)
    assert (status, out) == (2, "")
    assert "`puyochain show`" in err
    with pytest.raises(BoardError, match="parse_url"):
        count_chains(link)


@pytest.mark.parametrize(
    "line",
    [
        PUYOP + "Ma!E",
        PUYOP[1:] + "MasE",
        "https://www.puyop.co/s/1",
        "puyop.co/s/99",
        "Answer: puyop.co/s/99",
    ],
)
def test_a_damaged_link_is_no_title(line):
    with pytest.raises(BoardError, match=r"line 1: .*link"):
        count_chains(f"{line}\n{SAMPLE_TEXT}")
