from libc.stdint cimport uint16_t

from puyochain._engine.batch.job cimport Job

ctypedef int (*Reader)(object value) except -1

cdef int check_length(Py_ssize_t length, Py_ssize_t n, str name) except -1
cdef uint16_t* read_numbers(
    Job job, object values, str name, int lowest, int highest, Reader read
) except NULL
cdef uint16_t* read_pairs(Job job, object pairs) except NULL
cdef int read_moves(Job job, object pairs, object moves, object where) except -1
cdef uint16_t* read_mask(Job job, object mask, str name) except NULL
cdef int read_falls(Job job, object counts, object columns, object rng) except -1
cdef object read_indexes(object index, Py_ssize_t n)
cdef object read_keys(object keys, Py_ssize_t n)
