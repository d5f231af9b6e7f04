# The Tsu score of one step. The rule's upper clamp of 999 cannot bind on 78 cells.


cdef inline int group_bonus(int size) noexcept nogil:
    """0 up to size 4, then 2, 3, 4, 5, 6, 7, and 10 from size 11."""
    return (size > 4) * (size - 3) if size < 11 else 10


cdef inline int step_score(int step, int puyos, int colors, int group_bonuses) noexcept nogil:
    """The score of step 1, 2, ..., in which `puyos` colored puyos of `colors` colors pop."""
    cdef int chain_power = 8 * (step - 1) if step < 4 else 32 * (step - 3)
    cdef int color_bonus = (colors > 1) * (3 << colors >> 2)
    return 10 * puyos * max(chain_power + color_bonus + group_bonuses, 1)
