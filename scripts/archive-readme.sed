# Makes the README of an archive, which has the executable and the manual but no source.
/^<!-- checkout -->$/,/^<!-- end -->$/c\
The executable `clconform` in this folder needs only the system's ICD loader. With it on PATH:
