include "one.pxi"
