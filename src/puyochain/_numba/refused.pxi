# Each thread's last refused call, from which refusal.py makes the exception.
# From symbols.pyx this needs `board_value`.

ctypedef struct Call:
    const char* name
    int64_t numbers[9]
    Packed board

cdef extern from * nogil:
    """
    #ifdef _MSC_VER
    static __declspec(thread) int64_t refused_words[16];
    #else
    static _Thread_local int64_t refused_words[16];
    #endif
    """
    int64_t refused_words[16]  # room for a Call


cdef inline Call* refused_call() noexcept nogil:
    return <Call*>refused_words


cdef int refuse(
    const char* name, const board_value* board, int64_t a, int64_t b, int64_t c
) noexcept nogil:
    cdef Call* call = refused_call()
    call.name, call.numbers[0], call.numbers[1], call.numbers[2] = name, a, b, c
    if board != NULL:
        call.board = board.packed
    return -1


cdef int refuse_pair(
    const char* name, const board_value* board, int64_t length, int64_t axis, int64_t child,
    int64_t move
) noexcept nogil:
    if length != 2:
        return refuse("pair_length", NULL, length, 0, 0)
    return refuse(name, board, axis, child, move)


cdef api int refuse_key(int64_t move) noexcept nogil:
    return refuse("key", NULL, move, 0, 0)


def last_refused():
    """Return the call's name, its board and its numbers. Those that it lacks mean nothing."""
    cdef Call call = refused_call()[0]
    return call.name.decode() if call.name != NULL else "", make_board(&call.board), call.numbers
