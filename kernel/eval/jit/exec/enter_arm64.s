#include "go_asm.h"
#include "funcdata.h"

#define RESUME (const_belowFrame+const_Outgoing)(RSP)

// Machine code returns with 0 in R26 when it is done. Otherwise R26 is a func value to call, and R16 the
// address at which to go on. Go's convention passes nothing in R16 or R17.
#define TRAMPOLINE \
	NO_LOCAL_POINTERS    \
	MOVD entry+0(FP), R16 \
run:                     \
	CALL (R16)           \
	CBZ  R26, done       \
	MOVD R16, RESUME     \
	MOVD (R26), R17      \
	CALL (R17)           \
	MOVD RESUME, R16     \
	JMP  run             \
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
