#include "go_asm.h"
#include "funcdata.h"

#define RESUME (const_Outgoing)(SP)
#define GOROUTINE (const_Outgoing+8)(SP)

// Machine code returns with 0 in DX when it is done. Otherwise DX is a func value to call, and R12 the
// address at which to go on. Go's convention passes nothing in R12 or R13, and wants the goroutine
// in R14 and 0 in X15.
#define TRAMPOLINE \
	NO_LOCAL_POINTERS    \
	MOVQ  entry+0(FP), R12 \
	MOVQ  R14, GOROUTINE \
run:                     \
	CALL  R12            \
	MOVQ  GOROUTINE, R14 \
	XORPS X15, X15       \
	TESTQ DX, DX         \
	JZ    done           \
	MOVQ  R12, RESUME    \
	MOVQ  (DX), R13      \
	CALL  R13            \
	MOVQ  RESUME, R12    \
	JMP   run            \
done:

TEXT ·enter0(SB), 0, $640-96
	TRAMPOLINE
	RET

TEXT ·enter1(SB), 0, $1536-288
	TRAMPOLINE
	RET

TEXT ·enter2(SB), 0, $8192-1056
	TRAMPOLINE
	RET

TEXT ·enter3(SB), 0, $65536-16416
	TRAMPOLINE
	RET

TEXT ·enter4(SB), 0, $2097152-2097184
	TRAMPOLINE
	RET
