//go:build unix

#include "textflag.h"

// Apple's processors have lines of 64 bytes, and macOS does not let a program ask. Some of them
// need a barrier every few lines.
TEXT ·syncInstructions(SB), NOSPLIT, $0-24
	MOVD pages_base+0(FP), R0
	MOVD pages_len+8(FP), R1
	ADD  R0, R1
	DSB  $0xB // ISH

line:
	WORD $0xD50B7520 // IC IVAU, R0
	DSB  $0xB
	ADD  $64, R0
	CMP  R1, R0
	BLO  line
	ISB  $0xF
	RET
