cimport cython


cdef _number(str text)
cdef list _ticks(double low, double high)
cdef str _short(double value)


@cython.locals(scale=double, zero=double, slot=double, width=double, shift=double, tick=double)
cdef str _plot(list series, list labels, bint bars)
cdef str _bars(list marks, double zero, double width)
cdef str _line(list marks)
cdef str _pie(list values, list labels, bint hollow)
cdef str _legend(list names)
