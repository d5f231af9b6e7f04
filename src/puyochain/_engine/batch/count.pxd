cdef object pack(object boards, bint short_forms)
