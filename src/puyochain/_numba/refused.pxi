# Each thread's last refused call, from which refusal.py makes the exception.
# From symbols.pyx this needs `board_value`.

# A uint64 that no int64 holds is refused wherever it is given. So that the refusal can quote it,
# it is kept here, and travels as STAND_IN plus its place: a number that is refused as well.
cdef enum:
    HUGE_KEPT = 8

cdef int64_t STAND_IN = -0x5EED5EED5EED5EEDLL

ctypedef struct Call:
    const char* name
    int64_t numbers[9]
    uint64_t huge[HUGE_KEPT]
    uint8_t huge_count
    Packed board

cdef extern from * nogil:
    """
    #ifdef _MSC_VER
    static __declspec(thread) int64_t refused_words[24];
    #else
    static _Thread_local int64_t refused_words[24];
    #endif
    """
    int64_t refused_words[24]  # room for a Call


cdef inline Call* refused_call() noexcept nogil:
    return <Call*>refused_words


cdef api int64_t narrow(uint64_t number) noexcept nogil:
    if number <= INT64_MAX:
        return number
    cdef Call* call = refused_call()
    cdef int place = call.huge_count % HUGE_KEPT
    call.huge[place], call.huge_count = number, call.huge_count + 1
    return STAND_IN + place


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
    cdef int place
    huge = {STAND_IN + place: call.huge[place] for place in range(HUGE_KEPT) if call.huge[place]}
    numbers = [huge.get(number, number) for number in call.numbers]
    return call.name.decode() if call.name != NULL else "", make_board(&call.board), numbers
