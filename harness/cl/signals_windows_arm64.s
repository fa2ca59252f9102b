#include "textflag.h"

DATA ·skipGoHandlers(SB)/8, $handler<>(SB)
GLOBL ·skipGoHandlers(SB), NOPTR, $8

// handler is a C function that returns EXCEPTION_CONTINUE_EXECUTION; see signals_windows.go.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVD	$-1, R0
	RET
