cpdef object as_integer(object value, str name)
cpdef object check_integer(object value, str name, object lowest, object highest)
cdef str show_integer(object number)
