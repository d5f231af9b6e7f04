"""`beam_search` against a plain beam."""

import itertools
import threading
from functools import cache, partial

import beam_oracle
import numpy as np
import pytest

import oracle
from puyochain import Board, BoardError, Boards, Weights, beam_search, pair_sequence, suggest
from support import LETTERS, game_boards, import_numba, stopped_by_ctrl_c, tall_boards, with_heights

STAIRS = oracle.draw("""
    .GBY..
    .RGBY.
    .RGBY.
    .RGBY.
""")
ROOTS = {
    "empty": oracle.draw(""),
    "stairs": STAIRS,
    "a dead end": with_heights([13, 13, 8, 13, 13, 13]),
    "dead": with_heights([0, 0, 12, 0, 0, 0]),
    "popping": oracle.draw("G...../RRRR../GGGB.."),
    **{f"tall {index}": rows for index, rows in enumerate(tall_boards(3, 5))},
    "garbage": max(game_boards(8, 3), key=lambda rows: (not oracle.is_dead(rows), "#" in rows[12])),
}
QUEUES = [["RG", "BB", "YR", "RR", "GP"], ["RR", "GB", "RY", "BG", "YY"]]
EVALUATIONS = {
    "weights": Weights(),
    "all tie": lambda boards: np.zeros(len(boards)),
    "many tie": lambda boards: boards.group_counts()[:, 1],
    "floats": lambda boards: np.where(
        boards.heights[:, 0] % 3, boards.heights.std(axis=1), -np.inf
    ),
}
LIMITS = [
    {"width": 3},
    {"width": 1, "prune_at": 40},
    {"width": 4, "stop_at": 300, "prune_at": None},
]


def as_lists(plans):
    return [
        (
            [
                (score, chains, tuple(move for move in moves if move >= 0))
                for score, chains, moves in zip(*(field.tolist() for field in fields), strict=True)
            ],
            values.tolist(),
        )
        for *fields, values in zip(plans.score, plans.chains, plans.moves, plans.value, strict=True)
    ]


@cache
def plain_plans(root, evaluation, limits):
    def evaluate(rows):
        return EVALUATIONS[evaluation](Boards(rows)).tolist()

    return [beam_oracle.beam(ROOTS[root], queue, evaluate, **LIMITS[limits]) for queue in QUEUES]


@pytest.mark.parametrize("root", ROOTS)
def test_the_plans_are_those_of_a_plain_beam(kernel, root):
    for (name, evaluate), limits in zip(EVALUATIONS.items(), (0, 1, 2, 0), strict=True):
        for workers in (1, 3):
            plans = beam_search(ROOTS[root], QUEUES, evaluate, workers=workers, **LIMITS[limits])
            assert as_lists(plans) == plain_plans(root, name, limits), name


def reward(parents, moves, chains, score):
    """Each argument counts, and equal boards differ in their totals."""
    return 90.5 * parents.heights[:, 1] * (moves % 3) - 700 * chains + 2 * score


@cache
def rewarded_plans(root, evaluation, limits):
    def evaluate(rows):
        return EVALUATIONS[evaluation](Boards(rows)).tolist()

    def reward_one(parent, move, chains, score):
        return 90.5 * oracle.heights(parent)[1] * (move % 3) - 700 * chains + 2 * score

    options = {**LIMITS[limits], "reward": reward_one}
    return [beam_oracle.beam(ROOTS[root], queue, evaluate, **options) for queue in QUEUES]


@pytest.mark.parametrize("root", ["stairs", "a dead end", "popping", "tall 0"])
def test_rewards_add_up_as_in_a_plain_beam(kernel, root):
    for (name, limits), workers in itertools.product([("weights", 0), ("floats", 2)], (1, 3)):
        options = {**LIMITS[limits], "reward": reward, "workers": workers}
        plans = beam_search(ROOTS[root], QUEUES, EVALUATIONS[name], **options)
        assert as_lists(plans) == rewarded_plans(root, name, limits), name


def test_a_reward_gets_the_moves_to_the_boards_that_are_then_valued():
    calls = []

    def note(*given):
        calls.append((threading.get_ident(), *given))
        return np.arange(len(given[0])) * 7 % 100

    queue = ["RG", "BY", "YR", "BB"]
    beam_search(STAIRS, [queue] * 2, note, reward=note, width=5000, workers=2)
    assert {call[0] for call in calls} == {threading.get_ident()}
    for pair, (_, parents, moves, chains, score), (_, boards) in zip(
        queue, calls[::2], calls[1::2], strict=True
    ):
        played = parents.play(pair, moves)
        assert played.boards == boards
        assert (played.chains.tolist(), played.score.tolist()) == (chains.tolist(), score.tolist())
    assert chains.any()


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        (lambda parents, *_: 1, ValueError, r"reward gave shape \(\), where \(22,\)"),
        (lambda parents, *_: parents.dead, TypeError, "reward must give .* not bool"),
        (lambda _, moves, *rest: np.where(moves == 3, -np.inf, 0), ValueError, "-inf at index 3"),
        (lambda _, moves, *rest: moves * np.nan, ValueError, r"nan at .* a move on Board\("),
        (lambda _, moves, *rest: moves * 0 + 1e308, ValueError, "totals must be finite"),
        (250, TypeError, "reward must be a function"),
    ],
)
def test_a_faulty_reward(given, error, message):
    with pytest.raises(error, match=message):
        beam_search(Board(), [["RG", "BY"]], reward=given)


def noting(layers):
    """An evaluation that puts the likely boards last, so that plans pass through high ranks."""

    def evaluate(boards):
        layers.append(Boards(boards))
        return (-layers[-1].potential().chains).tolist()

    return evaluate


@cache
def wide_beam():
    layers = []
    return beam_oracle.beam(STAIRS, ["GB", "GB", "RR"], noting(layers), 200), layers


def test_a_beam_of_several_blocks(kernel):
    layers = []
    plans = beam_search(STAIRS, [["GB", "GB", "RR"]], noting(layers), width=200)
    assert (*as_lists(plans), layers) == wide_beam()


@pytest.mark.parametrize(("stop_at", "turns"), [(40, 1), (41, 3)])
def test_a_chain_of_just_stop_at_ends_the_queue(stop_at, turns):
    plans = beam_search("RRR...", [["RG", "GG", "GG"]], stop_at=stop_at, prune_at=None)
    assert (plans.moves >= 0).sum(axis=2).max() == turns


@pytest.mark.parametrize(("prune_at", "goes_on"), [(40, False), (41, True)])
def test_a_chain_of_just_prune_at_ends_its_line(prune_at, goes_on):
    plans = beam_search("RRR...", [["RG"]], prune_at=prune_at)
    assert (plans.score[0, 0], plans.value[0, 0] > -np.inf) == (40, goes_on)


def test_a_drawn_plan():
    plans = beam_search(STAIRS, [["RR"]])
    assert (plans.score.shape, plans.moves.shape, plans.value.dtype) == ((1, 22), (1, 22, 1), float)
    assert (plans.chains[0, 0], plans.score[0, 0]) == (4, 100 + 320 + 640 + 1280)
    assert plans.moves[0, [0, 5]].tolist() == [[0], [-1]]


def test_every_plan_replays_and_a_function_gives_the_same(vector_kernel):
    queues, weights = pair_sequence(np.arange(5))[:, :40], Weights()
    plans = beam_search(Board(), queues, width=30, stop_at=60_000)
    again = beam_search(Board(), queues, lambda layer: weights(layer), width=30, stop_at=60_000)
    assert as_lists(plans) == as_lists(again)
    assert plans.score.max() >= 60_000
    for queue, (found, _) in zip(queues, as_lists(plans), strict=True):
        for first, (score, chains, moves) in enumerate(found):
            outcome = Board().resolve()
            for pair, move in zip(queue, moves, strict=False):
                outcome = outcome.board.play(pair, move)
            assert (outcome.score, outcome.chains, outcome.board.dead) == (score, chains, False)
            assert moves[:1] in ((), (first,))


def test_every_form_of_queue():
    codes = np.array([[[LETTERS.index(c) for c in pair] for pair in queue] for queue in QUEUES])
    forms = [codes, codes.astype(">u2"), np.asfortranarray(codes), codes.tolist(), list(codes)]
    for queues in [*forms, map(iter, QUEUES), np.array(QUEUES)]:
        assert as_lists(beam_search(STAIRS, queues, width=3)) == plain_plans("stairs", "weights", 0)
    for none in ([], codes[:0]):
        assert beam_search(STAIRS, none).score.shape == (0, 22)


def test_a_function_gets_whole_layers_on_the_callers_thread():
    calls = []

    def evaluate(boards):
        calls.append((threading.get_ident(), len(boards)))
        beam_search(boards[0], [["RG"]], workers=2)  # it may call puyochain
        return [0] * len(boards)

    beam_search(Board(), [["RG", "BB"], ["RR", "BB"]], evaluate, width=1, workers=2)
    assert calls == [(threading.get_ident(), 22 + 11), (threading.get_ident(), 11 + 11)]


def test_a_subclass_of_weights_is_called():
    class Flat(Weights):
        def __call__(self, boards):
            return np.zeros(len(boards))

    plans = beam_search(STAIRS, QUEUES, Flat(), **LIMITS[1])
    assert as_lists(plans) == plain_plans("stairs", "all tie", 1)


@pytest.mark.parametrize(
    ("evaluate", "error", "message"),
    [
        (lambda boards: 1 // 0, ZeroDivisionError, "zero"),
        (lambda boards: 1, ValueError, r"shape \(\), where \(44,\)"),
        (lambda boards: boards.heights[:, :1], ValueError, r"shape \(44, 1\)"),
        (lambda boards: np.full(44, np.nan), ValueError, r"NaN for Board\("),
        (lambda boards: np.full(44, 2**53 + 1), ValueError, r"2\*\*53"),
        (lambda boards: np.ma.masked_all(44), TypeError, "masked"),
        (lambda boards: boards.dead, TypeError, "not bool"),
        (lambda boards: None, TypeError, "not object"),
        (Weights, TypeError, r"a Weights\(...\) or a function"),
        ({"chains": 1}, TypeError, "or a function"),
    ],
)
def test_a_faulty_evaluation(evaluate, error, message):
    threads = threading.active_count()
    with pytest.raises(error, match=message):
        beam_search(Board(), [["RG", "BY"]] * 2, evaluate, workers=2)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("queues", "options", "error", "message"),
    [
        (["RG", "BY"], {}, TypeError, r"one queue is \[pairs\]"),
        (pair_sequence(0), {}, TypeError, r"one queue is \[pairs\]"),
        ([["RG"], ["RG", "BY"]], {}, ValueError, "queue 1: 2 pairs, where queue 0 has 1"),
        ([[]], {}, ValueError, "queue 0: there is no pair"),
        ([["RG", "R#"]], {}, BoardError, "queue 0: pair 1: 'R#' is no pair"),
        (np.array([[[1, 2]], [[1, 257]]]), {}, BoardError, "queue 1: pair 0"),
        (np.ones((1, 2, 2)), {}, TypeError, "queue 0"),
        ([itertools.cycle(["RG"])], {}, ValueError, "over 128 pairs"),
        (np.ones((1, 129, 2), int), {}, ValueError, "over 128 pairs"),
        (itertools.repeat(["RG"]), {}, ValueError, "at most 1,000,000, so 4,000 queues"),
        (np.ones((3, 1, 2), int), {"width": 400_000}, ValueError, "so 2 queues"),
        ([["RG"]], {"width": 0}, ValueError, "width must be from 1"),
        ([["RG"]], {"stop_at": 0}, ValueError, "stop_at must be at least 1, or None"),
        ([["RG"]], {"prune_at": 1.5}, TypeError, "prune_at must be an integer"),
        ([["RG"]], {"workers": 0}, ValueError, "workers"),
    ],
)
def test_refusals(queues, options, error, message):
    with pytest.raises(error, match=message):
        beam_search(Board(), queues, **options)


def test_a_floating_board_is_refused():
    with pytest.raises(BoardError, match="floating"):
        beam_search("R...../......", [["RG"]])


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("evaluate", [None, lambda boards: boards.heights[:, 0]])
def test_ctrl_c(evaluate, workers):
    with stopped_by_ctrl_c():
        beam_search(Board(), pair_sequence([1, 2, 3]), evaluate, width=100_000, workers=workers)


@pytest.mark.parametrize("evaluate", [None, lambda boards: Weights()(boards)])
@pytest.mark.parametrize("reward", [None, lambda parents, moves, chains, score: moves - score])
def test_each_queue_may_have_its_own_root(evaluate, reward):
    roots = Boards([Board(rows) for rows in ROOTS.values()])
    queues = [QUEUES[index % 2] for index in range(len(roots))]
    search = partial(beam_search, evaluate=evaluate, reward=reward, width=3, stop_at=300)
    alone = [search(root, [queue]) for root, queue in zip(roots, queues, strict=True)]
    assert as_lists(search(roots, queues, workers=2)) == [as_lists(plans)[0] for plans in alone]


def test_bad_roots():
    with pytest.raises(ValueError, match="1 boards for 2 queues"):
        beam_search(Boards([Board()]), QUEUES)
    with pytest.raises(BoardError, match=r"board 1: .* floating"):
        beam_search(Boards([Board(), Board("R...../......")]), QUEUES)


@pytest.mark.parametrize("reward", [None, lambda parents, moves, chains, score: moves])
def test_the_context_names_each_boards_queue_and_the_pairs_to_come(reward):
    """Each root has its queue's number of garbage puyos, and the dead one drops out."""
    roots = Boards([Board(""), Board(ROOTS["dead"]), Board("##...."), Board("###...")])
    queues = np.arange(4 * 3 * 2).reshape(4, 3, 2) % 5 + 1
    layers = []

    def evaluate(boards, queue, ahead):
        assert np.array_equal(boards.color_counts()[:, 6], queue)
        assert (queue.dtype, ahead.dtype) == (np.int32, np.int32)
        layers.append(ahead.tolist())
        return Weights()(boards)

    found = beam_search(roots, queues, evaluate, reward=reward, context=True, width=2)
    assert layers == [queues[:, played:].tolist() for played in (1, 2, 3)]
    assert found == beam_search(roots, queues, reward=reward, width=2)


@pytest.mark.parametrize("evaluate", [None, Weights()])
def test_weights_take_no_context(evaluate):
    with pytest.raises(TypeError, match=r"function of \(boards, queue, ahead\)"):
        beam_search(Board(), QUEUES, evaluate, context=True)


@pytest.mark.integration
def test_the_context_reaches_a_compiled_evaluation():
    def evaluate(boards, queue, ahead):
        values = np.zeros(len(boards))
        for i, board in enumerate(boards):
            if ahead.shape[1]:
                for outcome in board.expand(ahead[queue[i], 0]).values():
                    values[i] = max(values[i], outcome.score)
        return values

    compiled, roots = import_numba().njit(evaluate), Boards([Board(STAIRS), Board("RRG...")])
    for search in (partial(beam_search, roots, QUEUES), partial(suggest, STAIRS, ["RG"], depth=3)):
        assert search(compiled, context=True, width=2) == search(evaluate, context=True, width=2)
    assert len(compiled.signatures) == 1
