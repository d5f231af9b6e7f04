"""A function does the same with and without `njit`. Numba is imported only once a test runs."""

import ctypes
import gc
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import programs
import pytest
from programs import DEAD, FLOATING, PROGRAMS, SMALL, WALLED

import puyochain
from puyochain import Board, BoardError, Boards, IllegalMoveError, Outcome
from support import ROOT, import_numba, run, run_python
from test_capi import capsule_name

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def numba():
    return import_numba()


@pytest.fixture(scope="module")
def compiled(numba, tmp_path_factory):
    """Compiles a program once, on whichever kernel comes first, into an empty cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = str(tmp_path_factory.mktemp("numba"))
        patch.setenv("NUMBA_CACHE_DIR", folder)
        patch.setattr(numba.config, "CACHE_DIR", folder)
        yield cache(programs.compile_cached)


@pytest.mark.parametrize("name", PROGRAMS)
def test_agrees_with_python(kernel, compiled, name):
    programs.check(name, compiled(name))


def test_the_programs_use_every_member():
    used = {name for function, _ in PROGRAMS.values() for name in function.__code__.co_names}
    assert {name for name in vars(Board) if name[0] != "_"} - used == {"lookahead"}


def test_another_process_loads_the_cache_on_another_kernel(compiled):
    for name in PROGRAMS:
        programs.check(name, compiled(name))
    folders = [str(Path(__file__).parent), str(ROOT / "tests")]
    code = f"import sys; sys.path += {folders}; import programs; programs.check_from_cache()"
    status, _, err = run_python(code, env={"PUYOCHAIN_KERNEL": "flood"})
    assert status == 0, err


def test_cached_code_finds_its_symbols_though_no_board_is_passed(numba, tmp_path):
    (tmp_path / "heights.py").write_text(
        "import numba, puyochain\n"
        "tallest = numba.njit(cache=True)(lambda: puyochain.Board().drop(0, 1).heights[0])\n"
    )
    code = f"import sys; sys.path.append({str(tmp_path)!r}); from heights import tallest as f\n"
    code += "print(f(), len(f.stats.cache_hits))"
    assert [run_python(code)[1] for _ in range(2)] == ["1 0\n", "1 1\n"]


def test_numba_is_loaded_only_by_its_users_and_knows_a_board_at_once(numba):
    code = """
import inspect, sys, puyochain
inspect.getmembers(board := puyochain.Board())
assert "numba" not in sys.modules
import numba
print(numba.typeof(board), numba.typeof(board.resolve()), numba.typeof(board.potential()))
"""
    assert run_python(code) == (0, "Board Outcome Trigger\n", "")


# What users' caches hold. None of it may ever change.
SYMBOLS = """
    void from_words(uint16_t const *, board_value *)
    int from_cells(char const *, int64_t const *, int64_t const *, int64_t, board_value *)
    void heights(board_value const *, int64_t *)
    void to_cells(board_value const *, uint8_t *)
    void group_sizes(board_value const *, uint8_t *)
    void group_counts(board_value const *, int64_t *)
    void color_counts(board_value const *, int64_t *)
    void canonical_codes(board_value const *, int64_t *)
    void hash_of(board_value const *, int64_t *)
    void mirror(board_value const *, board_value *)
    void canonical(board_value const *, board_value *)
    void settle(board_value const *, board_value *)
    int place(board_value const *, int64_t, int64_t, int64_t, int64_t, board_value *)
    int drop(board_value const *, int64_t, int64_t, board_value *)
    int drop_garbage(board_value const *, int64_t, int64_t, int64_t const *, board_value *)
    void resolve(board_value const *, outcome_value *)
    int legal_moves(board_value const *, int64_t, int64_t, int64_t, int64_t *)
    int play(board_value const *, int64_t, int64_t, int64_t, int64_t, outcome_value *)
    int frames(board_value const *, int64_t, int64_t, int64_t, int64_t, int64_t *)
    void expand(board_value const *, int64_t, int64_t, outcome_value *)
    int potential(board_value const *, int64_t, trigger_value *)
    int cell(board_value const *, int64_t, int64_t, int64_t *)
    int board_at(uint16_t const *, int64_t, int64_t, board_value *)
    int find_triggers(board_value const *, int64_t, int64_t *)
    void fire_triggers(board_value const *, int64_t, fired_value *)
    int find_long_triggers(board_value const *, int64_t, int64_t, int64_t *)
    int64_t fire_long_triggers(board_value const *, int64_t, int64_t, fired_value *)
    int64_t narrow(uint64_t)
    PyObject *box_triggers(fired_value const *, int64_t)
    PyObject *box_boards(uint16_t const *, int64_t)
    int unbox_boards(PyObject *, uint16_t const **, int64_t *)
    int refuse_key(int64_t)
    Call *refused_call(void)
    PyObject *box_board(board_value const *)
    PyObject *box_outcome(outcome_value const *)
    PyObject *box_trigger(trigger_value const *)
    PyObject *box_moves(int64_t)
    PyObject *box_expansion(int64_t, outcome_value const *)
    PyObject *box_keys(int64_t, outcome_value const *)
    PyObject *box_values(int64_t, outcome_value const *)
    PyObject *box_items(int64_t, outcome_value const *)
    int unbox_board(PyObject *, board_value *)
    int unbox_outcome(PyObject *, outcome_value *)
    int unbox_trigger(PyObject *, trigger_value *)
"""
CLASSES = {
    "values": ["BoardType", "OutcomeType", "TriggerType"],
    "moves": ["MovesType", "ExpansionType", "ViewType", "ByMoveIterator"],
    "sequences": ["SequenceType"],
    "collections": ["CollectionIterator"],
    "refusal": ["Refusal"],
    # Loading a cache also imports the module of each compiled function in it.
    "arguments": [],
    "members": [],
    "operators": [],
}


def test_the_symbols_and_classes_are_the_released_ones(numba):
    from llvmlite.binding import address_of_symbol

    from puyochain._numba import register, symbols

    register()
    found = set()
    for name, capsule in symbols.__pyx_capi__.items():
        assert address_of_symbol(f"puyochain_{name}")
        signature = re.sub(r"__pyx\w*symbols_", "", capsule_name(capsule).decode())
        found.add(signature.replace("(", f"{name}(", 1))
    assert found == {line.strip() for line in SYMBOLS.strip().splitlines()}
    for module, names in CLASSES.items():
        import_module(f"puyochain._numba.{module}")
        for name in names:
            assert pickle.loads(f"cpuyochain._numba.{module}\n{name}\n.".encode()).__name__ == name


def test_the_layouts_are_the_released_ones(numba):
    from numba.extending import get_cython_function_address

    def words_of(name, value, count):
        address = get_cython_function_address("puyochain._numba.symbols", f"unbox_{name}")
        words = (ctypes.c_int64 * (count + 1))(*[-1] * (count + 1))
        unbox = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p)(address)
        assert unbox(value, words) == 0
        return list(words)

    assert words_of("board", DEAD, 7)[6:] == [1, -1]
    assert words_of("outcome", Outcome(Board(), 2, 3, True), 10) == [0] * 7 + [2, 3, 1, -1]
    assert words_of("trigger", puyochain.Trigger(1, 2, 3, 4, 5), 5) == [1, 2, 3, 4, 5, -1]


@pytest.mark.parametrize(
    "function",
    [
        lambda board: Board("RRR..."),
        lambda board: Board(np.zeros((13, 6))),
        lambda board: Board(np.zeros((13, 6), np.bool_)),
        lambda board: Board(np.zeros(78, np.uint8)),
        lambda board: Board(np.zeros((1, 13, 6), np.uint8)),
        lambda board: board.expand("RG"),
        lambda board: board.expand((1, 2, 3)),
        lambda board: board.expand((1.0, 2.0)),
        lambda board: board.expand(np.ones((1, 2), np.int64)),
        lambda board: board.play((1, 2), 1.0),
        lambda board: board.play((1, 2), True),
        lambda board: board.drop(0, "R"),
        lambda board: board.drop_garbage(1, np.ones(6, np.bool_)),
        lambda board: board.drop_garbage(6, rng=None),
        lambda board: board.expand((1, 2))[0.5],
        lambda board: board.legal_moves()[0.5],
        lambda board: board.lookahead([(1, 2)]),
        lambda board: board.cell(0.0, 0),
        lambda board: board.triggers()[0.5],
        lambda board: programs.MANY[:1],
        lambda board: programs.MANY.heights,
        lambda board: Outcome(None, 0, 0, False),
    ],
)
def test_a_bad_type_does_not_compile(numba, function):
    with pytest.raises(numba.TypingError):
        numba.njit(function)(SMALL)


def test_what_only_numba_can_be_given(numba, compiled):
    for length in (0, 1, 3):
        with pytest.raises(BoardError, match=f"a pair is two colors, not {length}"):
            compiled("place")(SMALL, np.ones(length, int), 0)
    with pytest.raises(TypeError, match="a Board is expected, not NoneType"):
        compiled("pass_through")(Outcome(None, 0, 0, False), (programs.TRIGGER, SMALL))
    with pytest.raises(IndexError):
        numba.njit(lambda board, at: board.legal_moves()[at])(SMALL, np.uint64(2**64 - 1))
    with pytest.raises(ValueError, match=r"give that many distinct columns$"):
        compiled("drop_garbage")(SMALL, 2, np.array([1]))


def test_the_largest_uint64_that_an_int64_holds_is_taken(compiled):
    largest, column = 2**63 - 1, np.array([5])
    found = compiled("drop_garbage")(SMALL, np.uint64(largest), column)[0]
    assert found == SMALL.drop_garbage(largest, column)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint64"])
def test_cells_of_any_integer_type_and_layout(compiled, dtype):
    cells = np.asfortranarray(SMALL.to_array(), dtype)
    assert compiled("make")(cells)[0] == SMALL
    cells[12, 5] = np.iinfo(dtype).max
    with pytest.raises(BoardError, match=rf"index \[12, 5\]: {np.iinfo(dtype).max} is"):
        compiled("make")(cells)


def test_typed_containers_and_generators(numba):
    @numba.njit
    def children(board):
        for outcome in board.expand((1, 2)).values():  # noqa: UP028
            yield outcome

    @numba.njit
    def fill(table, boards):
        kept = [board.expand((1, 2)) for board in boards]
        for place, outcomes in enumerate(kept):
            table[boards[place]] = outcomes[1]

    table = numba.typed.Dict.empty(numba.typeof(SMALL), numba.typeof(SMALL.resolve()))
    fill(table, numba.typed.List([SMALL, Board(), SMALL]))
    assert dict(table) == {board: board.play("RG", 1) for board in (SMALL, Board())}
    assert list(children(SMALL)) == list(SMALL.expand("RG").values())


@pytest.mark.filterwarnings("ignore:(?s).*reflected set")  # Numba may drop these some day
def test_a_set_as_an_argument(numba):
    assert numba.njit(lambda seen: (DEAD in seen, WALLED in seen))({SMALL, DEAD}) == (True, False)


def test_boards_are_shared_and_kept_alive(numba):
    @numba.njit
    def each(boards):
        for board in boards:  # noqa: UP028
            yield board

    boards = Boards([SMALL, DEAD])
    assert numba.njit(lambda a, b: a is b)(boards, boards), "one was copied"
    later, count = each(boards), sys.getrefcount(boards)
    assert list(later) == [SMALL, DEAD]
    del later
    assert sys.getrefcount(boards) == count - 1


def test_it_is_known_once_imported_after_numba(numba, tmp_path):
    """Numba loads extensions late, and a second thread does not wait for the first to finish."""
    (tmp_path / "slow-1.dist-info").mkdir()
    (tmp_path / "slow-1.dist-info" / "METADATA").write_text("Name: slow\nVersion: 1\n")
    (tmp_path / "slow-1.dist-info" / "entry_points.txt").write_text(
        "[numba_extensions]\ninit = __main__:load_slowly\n"
    )
    code = f"""
import sys, threading
sys.path.insert(0, {str(tmp_path)!r})
from numba import njit
from numba.experimental import jitclass
from puyochain import Board

@jitclass
class Node:
    board: Board
    def __init__(self, board):
        self.board = board

def load_slowly():
    second = threading.Thread(target=lambda: print(njit(lambda: Board().drop(0, 1).cell(-1, 0))()))
    second.start()
    second.join()

njit(lambda: 0)()
print(repr(Node(Board("RG....")).board))
"""
    assert run_python(code) == (0, "1\nBoard('RG....')\n", "")


def test_prange(numba):
    @numba.njit(parallel=True)
    def scores(board, cells, boards):
        found, outcomes = np.zeros((len(cells), 3), np.int64), board.expand((2, 3))
        for i in numba.prange(len(cells)):
            found[i, 0] = Board(cells[i]).resolve().score
            found[i, 1] = outcomes[i % 22].score - board.play((2, 3), i % 22).score
            for trigger, _ in boards[i].triggers():
                found[i, 2] += trigger.score
        return found

    boards = Boards(puyochain.random_boards(2_000, seed=0))
    found, triggers = scores(SMALL, boards.to_array(), boards), boards.triggers()
    assert np.array_equal(found[:, 2], np.bincount(triggers.parent, triggers.score, len(boards)))
    assert np.array_equal(found[:, 0], boards.resolve().score)
    assert not found[:, 1].any()


def test_an_error_in_prange_reaches_its_caller_and_no_other(numba, tmp_path):
    """The second run loads the first one's cache, on the threading layer that every Numba has."""
    env = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_NUM_THREADS": "4"}
    script = Path(__file__).with_name("loops.py")
    for source, layer in (("compiled", "default"), ("cached", "workqueue")):
        env["NUMBA_THREADING_LAYER"] = layer
        status, _, err = run(script, source, program=[sys.executable], env=env)
        assert status == 0, err


def test_a_prange_without_boards_is_left_as_numba_compiles_it(numba):
    """Or its cache would need this package."""

    @numba.njit(parallel=True)
    def total(n):
        found = 0
        for i in numba.prange(n):
            found += 10 // (i + 1)
        return found

    numba.typeof(SMALL)
    assert total(3) == 18
    assert "@puyochain_" not in total.inspect_llvm(total.signatures[0])


def test_each_thread_gets_its_own_error(compiled):
    def fail(move):
        for _ in range(300):
            with pytest.raises(IllegalMoveError, match=f"^{move} is no move"):
                compiled("play")(SMALL, (1, 2), move)

    fail(22)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fail, range(30, 34)))


def test_a_million_calls_leak_nothing(numba, compiled):
    from numba.core.runtime import _nrt_python, rtsys

    @numba.njit
    def churn(board, pair, rounds):
        total = 0
        for turn in range(rounds):
            outcomes, cells = board.expand(pair), board.group_sizes()
            for move, outcome in outcomes.items():
                total += outcome.score + board.play(pair, move).chains
            for trigger, left in board.triggers():
                total += trigger.score + left.cell(-1, 0)
            try:
                total += outcomes[turn % 44].score + Board(cells + turn % 9).heights[0]
            except Exception:
                total += 1
        return total

    def call_everything(rounds):
        churn(SMALL, pair, 5 * rounds)
        for _ in range(rounds):
            compiled("expand")(WALLED, (1, 1))
            compiled("triggers")(SMALL, 1)
            compiled("many")(few, 0)
            compiled("pass_through")(*PROGRAMS["pass_through"][1][0])
            programs.result_of(compiled("play"), (FLOATING, (1, 2), 0))

    def in_use():
        gc.collect()
        statistics = rtsys.get_allocation_stats()
        return statistics.alloc - statistics.free, *map(sys.getrefcount, (SMALL, DEAD, pair, few))

    pair, few = np.array([1, 2]), Boards([SMALL])
    call_everything(10)
    _nrt_python.memsys_enable_stats()
    try:
        before, blocks = in_use(), sys.getallocatedblocks()
        call_everything(10_000)
        assert in_use() == before
        # One leaking call would leave 10,000. CPython's attribute cache keeps up to 4,096 names.
        assert sys.getallocatedblocks() - blocks < 5_000
    finally:
        _nrt_python.memsys_disable_stats()
