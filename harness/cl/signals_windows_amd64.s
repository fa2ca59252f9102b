#include "textflag.h"

DATA ·skipGoHandlers(SB)/8, $handler<>(SB)
GLOBL ·skipGoHandlers(SB), NOPTR, $8

// handler is a C function that returns EXCEPTION_CONTINUE_EXECUTION; see signals_windows.go.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVL	$-1, AX
	RET

DATA ·firstChance(SB)/8, $passOn<>(SB)
GLOBL ·firstChance(SB), NOPTR, $8

// passOn is a C function that jumps to onFirstChance on callingThread, and else returns EXCEPTION_CONTINUE_SEARCH.
TEXT passOn<>(SB), NOSPLIT|NOFRAME, $0
	MOVL	0x48(GS), AX // the thread's ID, in its environment block
	CMPL	AX, ·callingThread(SB)
	JNE	other
	MOVQ	·onFirstChance(SB), AX
	JMP	AX

other:
	XORL	AX, AX
	RET
