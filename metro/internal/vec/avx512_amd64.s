//go:build !purego

#include "textflag.h"

#define ZERO(a, b, c) VPXORQ a, a, a; VPXORQ b, b, b; VPXORQ c, c, c

#define MULTIPLY(at, a, b, c) \
	VBROADCASTSD at(BX), Z15; \
	VFMADD231PD Z12, Z15, a; \
	VFMADD231PD Z13, Z15, b; \
	VFMADD231PD Z14, Z15, c

// Add a column to C, and go on to the next tiles if it was the last.
#define STORE(column, a, b, c) \
	VADDPD (DX), a, a; \
	VMOVUPD a, (DX); \
	VADDPD 64(DX), b, b; \
	VMOVUPD b, 64(DX); \
	VADDPD 128(DX), c, c; \
	VMOVUPD c, 128(DX); \
	ADDQ R10, DX; \
	CMPQ R9, $column; \
	JEQ next

// func triplesAVX512(c, a, b []float64, s Strip)
//
// Z0 to Z11 hold three tiles, one register to a column of each.
TEXT ·triplesAVX512(SB), NOSPLIT, $0-120
	MOVQ c_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ s_Tiles+72(FP), R8
	MOVQ s_Cols+80(FP), R9
	MOVQ s_LdC+96(FP), R10
	MOVQ s_LdAB+104(FP), R11
	MOVQ s_Next+112(FP), R12
	SHLQ $3, R10
	SHLQ $3, R11
	SHLQ $3, R12

tiles:
	MOVQ SI, AX
	MOVQ b_base+48(FP), BX
	MOVQ s_Depth+88(FP), CX
	ZERO(Z0, Z1, Z2)
	ZERO(Z3, Z4, Z5)
	ZERO(Z6, Z7, Z8)
	ZERO(Z9, Z10, Z11)

tileColumn:
	VMOVUPD (AX), Z12
	VMOVUPD (AX)(R12*1), Z13
	VMOVUPD (AX)(R12*2), Z14
	MULTIPLY(0, Z0, Z1, Z2)
	MULTIPLY(8, Z3, Z4, Z5)
	MULTIPLY(16, Z6, Z7, Z8)
	MULTIPLY(24, Z9, Z10, Z11)
	ADDQ R11, AX
	ADDQ R11, BX
	DECQ CX
	JNZ tileColumn

	MOVQ DI, DX
	STORE(1, Z0, Z1, Z2)
	STORE(2, Z3, Z4, Z5)
	STORE(3, Z6, Z7, Z8)
	STORE(4, Z9, Z10, Z11)

next:
	ADDQ $192, DI
	LEAQ (SI)(R12*2), SI
	ADDQ R12, SI
	SUBQ $3, R8
	JGT tiles
	VZEROUPPER
	RET
