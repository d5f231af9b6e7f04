include "many.pxi"
