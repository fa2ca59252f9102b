#include "go_asm.h"
#include "textflag.h"

#define SYS_openat 56
#define SYS_read 63
#define SYS_sched_yield 124
#define SYS_tkill 130
#define SYS_rt_sigaction 134
#define SYS_gettid 178

DATA ·crashHandler(SB)/8, $handler<>(SB)
GLOBL ·crashHandler(SB), NOPTR, $8

// handler is a C signal handler; see trace_linux.go. R9 holds the signal, and R10 the trace.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVW	R0, R9
	MOVD	$·crashTrace(SB), R10
	MOVD	(R10), R10

	// Only the first thread to crash goes on.
claim:
	LDAXRW	(R10), R11
	CBNZW	R11, wait
	STLXRW	R9, (R10), R11
	CBNZW	R11, claim

	// Copy the list of mappings, which goes with the process.
	MOVD	$SYS_openat, R8
	MOVD	$·crashMapsFile(SB), R1
	MOVD	ZR, R2
	SVC
	MOVD	R0, R11
	ADD	$const_traceMapsAt, R10, R1
	MOVD	$const_TraceSize, R2
	SUB	$const_traceMapsAt, R2

copy:
	MOVD	$SYS_read, R8
	MOVD	R11, R0
	SVC
	CMP	$0, R0
	BLE	copied
	ADD	R0, R1
	SUB	R0, R2
	B	copy

copied:
	// Send the signal again, with its default action. It is blocked until the handler returns.
	MOVD	$SYS_rt_sigaction, R8
	MOVD	R9, R0
	MOVD	$·crashDefault(SB), R1
	MOVD	ZR, R2
	MOVD	$8, R3
	SVC
	MOVD	$SYS_gettid, R8
	SVC
	MOVD	R9, R1
	MOVD	$SYS_tkill, R8
	SVC

	// backtrace returns in the handler's place.
	ADD	$const_traceFramesAt, R10, R0
	MOVD	$((const_traceMapsAt-const_traceFramesAt)/8), R1
	MOVD	$·crashBacktrace(SB), R16
	MOVD	(R16), R16
	B	(R16)

wait:
	MOVD	$SYS_sched_yield, R8
	SVC
	B	wait
