"""Loops over one block of a batch, without the GIL.

Callers allocate the outputs, give every array the same length, and never pass an empty block.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t

from puyochain._kernels cimport dispatch
from puyochain._kernels.layout cimport Packed


def count_cells(const uint8_t[:, :, ::1] cells, int32_t[::1] chains):
    cdef bint valid
    with nogil:
        valid = dispatch.active.count_cells(
            &cells[0, 0, 0], cells.shape[1], cells.shape[0], &chains[0]
        )
    return valid


def pack_cells(const uint8_t[:, :, ::1] cells, uint16_t[:, ::1] boards):
    cdef bint valid
    with nogil:
        valid = dispatch.active.pack_cells(
            &cells[0, 0, 0], cells.shape[1], cells.shape[0], <Packed*>&boards[0, 0]
        )
    return valid


def count(const uint16_t[:, ::1] boards, int32_t[::1] chains):
    with nogil:
        dispatch.active.count_many(<const Packed*>&boards[0, 0], boards.shape[0], &chains[0])
