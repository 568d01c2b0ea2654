set breakpoint pending on
break gdb.cpp:12 if where.y == 4
break gdb.cpp:32 -force-condition if global == 21
run
backtrace 2
print where
print sum
up
print index
print scale
continue
info locals
print scale
print out[21]
continue
