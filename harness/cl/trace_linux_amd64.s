#include "go_asm.h"
#include "textflag.h"

#define SYS_read 0
#define SYS_rt_sigaction 13
#define SYS_pause 34
#define SYS_gettid 186
#define SYS_tkill 200
#define SYS_openat 257

DATA ·crashHandler(SB)/8, $handler<>(SB)
GLOBL ·crashHandler(SB), NOPTR, $8

// handler is a C signal handler; see trace_linux.go. R8 holds the signal, and R9 the trace.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVL	DI, R8
	MOVQ	·crashTrace(SB), R9

	// Only the first thread to crash goes on.
	XORL	AX, AX
	LOCK
	CMPXCHGL	R8, const_traceSignalAt(R9)
	JEQ	first

wait:
	MOVL	$SYS_pause, AX
	SYSCALL
	JMP	wait

first:
	// Copy the list of mappings, which goes with the process.
	MOVL	$SYS_openat, AX
	LEAQ	·crashMapsFile(SB), SI
	XORL	DX, DX
	SYSCALL
	MOVQ	AX, DI
	LEAQ	const_traceMapsAt(R9), SI
	MOVQ	$(const_TraceSize-const_traceMapsAt), DX

copy:
	MOVL	$SYS_read, AX
	SYSCALL
	TESTQ	AX, AX
	JLE	copied
	ADDQ	AX, SI
	SUBQ	AX, DX
	JMP	copy

copied:
	// Send the signal again, with its default action. It is blocked until the handler returns.
	MOVL	$SYS_rt_sigaction, AX
	MOVL	R8, DI
	LEAQ	·crashDefault(SB), SI
	XORL	DX, DX
	MOVL	$8, R10
	SYSCALL
	MOVL	$SYS_gettid, AX
	SYSCALL
	MOVL	AX, DI
	MOVL	R8, SI
	MOVL	$SYS_tkill, AX
	SYSCALL

	// backtrace returns in the handler's place.
	LEAQ	const_traceFramesAt(R9), DI
	MOVL	$((const_traceMapsAt-const_traceFramesAt)/8), SI
	MOVQ	·crashBacktrace(SB), AX
	JMP	AX
