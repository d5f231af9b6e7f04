cdef object pack(object boards)
