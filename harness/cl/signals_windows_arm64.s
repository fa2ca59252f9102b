#include "textflag.h"

DATA ·skipGoHandlers(SB)/8, $handler<>(SB)
GLOBL ·skipGoHandlers(SB), NOPTR, $8

// handler is a C function that returns EXCEPTION_CONTINUE_EXECUTION; see signals_windows.go.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVD	$-1, R0
	RET

DATA ·firstChance(SB)/8, $passOn<>(SB)
GLOBL ·firstChance(SB), NOPTR, $8

// passOn is a C function that jumps to onFirstChance on callingThread, and else returns EXCEPTION_CONTINUE_SEARCH.
TEXT passOn<>(SB), NOSPLIT|NOFRAME, $0
	MOVWU	0x48(R18_PLATFORM), R1 // the thread's ID, in its environment block
	MOVD	$·callingThread(SB), R2 // an address in R2 spares R27, which C expects to be kept
	MOVWU	(R2), R2
	CMP	R1, R2
	BNE	other
	MOVD	$·onFirstChance(SB), R1
	MOVD	(R1), R1
	JMP	(R1)

other:
	MOVD	$0, R0
	RET
