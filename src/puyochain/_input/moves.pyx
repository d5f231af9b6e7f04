# Checks the pairs, moves and garbage columns that users pass.

cdef struct Pair:
    int axis
    int child


cdef int as_color(object puyo) except -1:
    if isinstance(puyo, str):
        return code_of_letter(str.__getitem__(puyo, 0)) if str.__len__(puyo) == 1 else 0
    code = as_integer(puyo, "a pair's color")
    return code if 0 <= code <= COLORS else 0


cdef Pair as_pair(object pair) except *:
    cdef Pair colors = Pair(0, 0)
    if type(pair) is str and len(<str>pair) == 2:
        colors = Pair(code_of_letter((<str>pair)[0]), code_of_letter((<str>pair)[1]))
    else:
        try:
            puyos = pair if type(pair) is tuple else as_items(pair, 2)
        except BoardError:
            puyos = ()
        if puyos is None:
            raise TypeError(f'a pair is "RG" or (1, 2), not {type(pair).__name__}')
        if len(puyos) == 2:
            colors = Pair(as_color(puyos[0]), as_color(puyos[1]))
    if not (1 <= colors.axis <= COLORS and 1 <= colors.child <= COLORS):
        raise BoardError(f"{repr(pair)[:40]} is no pair: use two of R G B Y P, or of 1 to 5")
    return colors


def read_pair(pair):
    cdef Pair colors = as_pair(pair)
    return colors.axis, colors.child


cpdef int read_move(object move) except -1:
    index = move if type(move) is int else as_integer(move, "a move, an index into MOVES,")
    if not 0 <= index <= 21:
        raise IllegalMoveError(f"{show_integer(index)} is no move: use an index from 0 to 21")
    return index


cdef set garbage_columns(int extra, object columns, object rng):
    if columns is not None and rng is not None:
        raise ValueError("give columns or rng, not both")
    if rng is not None:
        from numpy.random import Generator

        if not isinstance(rng, Generator):
            raise TypeError(f"rng must be a NumPy Generator, not {type(rng).__name__}")
        return set(rng.permutation(COLUMNS)[:extra].tolist())
    given = () if columns is None else islice(columns, COLUMNS)
    chosen = [check_integer(column, "a column", 0, COLUMNS - 1) for column in given]
    if not len(chosen) == len(set(chosen)) == extra:
        raise ValueError(f"count % 6 is {extra}: give that many distinct columns, or an rng")
    return set(chosen)
