// The two substitutions of a Panel, for any width of register. The file that includes this one defines:
//
//	FORWARD, BACKWARD     the names
//	SHIFT                 log2 of the bytes in a row of x
//	V0 to V9              registers that hold a row
//	MOV, MUL, FMA         the operations on rows
//	SPREAD(m, v)          load an entry into every lane
//	ADDMUL(m, v, sum, t)  add an entry times v to sum, with t as scratch
//
// Columns are taken four at a time, so that a row of x is loaded once for them all. R8 to R11 point
// to the four, each moved back so that they share an index. SI is at the row of the first one's
// pivot, CX counts the rows from there on, and DX the pivots that are left. The processor cannot foresee
// such short streams, so R12 runs ahead through the columns, and on into the next panel, to fetch them.

#define AHEAD 2048
#define FETCH(bytes) PREFETCHT0 (R12); ADDQ $bytes, R12

#define ROW(m) MOVL m, AX; SHLQ $SHIFT, AX
#define FOUR_COLUMNS LEAQ -8(R8)(CX*8), R9; LEAQ -16(R9)(CX*8), R10; LEAQ -24(R10)(CX*8), R11

// Scale the row of a pivot, which is in v, and store it.
#define SCALE(diagonal, v) SPREAD(diagonal, V5); MUL V5, v, v; MOV v, (DI)(AX*1)

// Set v, which holds the sum below a pivot, and the pivot's row x to x·|d| + v·d.
#define FINISH(row, diagonal, v) \
	ROW(row); \
	SPREAD(diagonal, V5); \
	VANDPD V9, V5, V6; \
	MUL (DI)(AX*1), V6, V6; \
	FMA V5, v, V6; \
	VMOVAPD V6, v; \
	MOV v, (DI)(AX*1)

TEXT FORWARD(SB), NOSPLIT, $0-80
	MOVQ columns_base+0(FP), R8
	MOVQ x_base+24(FP), DI
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	MOVQ pivots+72(FP), DX
	PREFETCHT0 512(SI)
	PREFETCHT0 576(SI)

four:
	CMPQ DX, $4
	JLT one
	FOUR_COLUMNS
	LEAQ AHEAD(R8), R12
	FETCH(64)
	ROW((SI))
	MOV (DI)(AX*1), V0
	SCALE((R8), V0)
	ROW(4(SI))
	MOV (DI)(AX*1), V1
	ADDMUL(8(R8), V0, V1, V5)
	SCALE(8(R9), V1)
	ROW(8(SI))
	MOV (DI)(AX*1), V2
	ADDMUL(16(R8), V0, V2, V5)
	ADDMUL(16(R9), V1, V2, V5)
	SCALE(16(R10), V2)
	ROW(12(SI))
	MOV (DI)(AX*1), V3
	ADDMUL(24(R8), V0, V3, V5)
	ADDMUL(24(R9), V1, V3, V5)
	ADDMUL(24(R10), V2, V3, V5)
	SCALE(24(R11), V3)
	MOVQ $4, BX
	JMP fourTest

fourRow:
	FETCH(32)
	ROW((SI)(BX*4))
	MOV (DI)(AX*1), V4
	ADDMUL((R8)(BX*8), V0, V4, V5)
	ADDMUL((R9)(BX*8), V1, V4, V6)
	ADDMUL((R10)(BX*8), V2, V4, V7)
	ADDMUL((R11)(BX*8), V3, V4, V8)
	MOV V4, (DI)(AX*1)
	INCQ BX

fourTest:
	CMPQ BX, CX
	JLT fourRow
	LEAQ (R11)(CX*8), R8
	ADDQ $16, SI
	SUBQ $4, CX
	SUBQ $4, DX
	JMP four

one:
	TESTQ DX, DX
	JEQ done
	ROW((SI))
	MOV (DI)(AX*1), V0
	SCALE((R8), V0)
	MOVQ $1, BX
	JMP oneTest

oneRow:
	PREFETCHT0 AHEAD(R8)(BX*8)
	ROW((SI)(BX*4))
	MOV (DI)(AX*1), V4
	ADDMUL((R8)(BX*8), V0, V4, V5)
	MOV V4, (DI)(AX*1)
	INCQ BX

oneTest:
	CMPQ BX, CX
	JLT oneRow
	LEAQ (R8)(CX*8), R8
	ADDQ $4, SI
	DECQ CX
	DECQ DX
	JMP one

done:
	VZEROUPPER
	RET

// The sums run from the last row up, so that they start before the rows just above them are known.
TEXT BACKWARD(SB), NOSPLIT, $0-80
	MOVQ columns_base+0(FP), R8
	MOVQ columns_len+8(FP), AX
	LEAQ (R8)(AX*8), R8
	MOVQ x_base+24(FP), DI
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	MOVQ pivots+72(FP), DX
	PREFETCHT0 -512(SI)
	PREFETCHT0 -576(SI)
	LEAQ (SI)(DX*4), SI
	SUBQ DX, CX
	VPCMPEQQ Y9, Y9, Y9
	VPSRLQ $1, Y9, Y9 // all but the sign

one:
	TESTQ $3, DX
	JEQ four
	SUBQ $4, SI
	MOVQ CX, BX
	INCQ CX
	DECQ DX
	LEAQ (CX*8), AX
	SUBQ AX, R8
	VXORPD V0, V0, V0
	TESTQ BX, BX
	JEQ oneEnd

oneRow:
	PREFETCHT0 -AHEAD(R8)(BX*8)
	ROW((SI)(BX*4))
	MOV (DI)(AX*1), V4
	ADDMUL((R8)(BX*8), V4, V0, V5)
	DECQ BX
	JNZ oneRow

oneEnd:
	FINISH((SI), (R8), V0)
	JMP one

four:
	TESTQ DX, DX
	JEQ done
	LEAQ -AHEAD(R8), R12
	FETCH(-64)
	SUBQ $16, SI
	ADDQ $4, CX
	SUBQ $4, DX
	MOVQ CX, AX // the four columns have 4·CX - 6 entries
	SHLQ $5, AX
	SUBQ AX, R8
	ADDQ $48, R8
	FOUR_COLUMNS
	VXORPD V0, V0, V0
	VXORPD V1, V1, V1
	VXORPD V2, V2, V2
	VXORPD V3, V3, V3
	LEAQ -1(CX), BX
	JMP fourTest

fourRow:
	FETCH(-32)
	ROW((SI)(BX*4))
	MOV (DI)(AX*1), V4
	ADDMUL((R8)(BX*8), V4, V0, V5)
	ADDMUL((R9)(BX*8), V4, V1, V6)
	ADDMUL((R10)(BX*8), V4, V2, V7)
	ADDMUL((R11)(BX*8), V4, V3, V8)
	DECQ BX

fourTest:
	CMPQ BX, $4
	JGE fourRow
	FINISH(12(SI), 24(R11), V3)
	ADDMUL(24(R10), V3, V2, V5)
	ADDMUL(24(R9), V3, V1, V5)
	ADDMUL(24(R8), V3, V0, V5)
	FINISH(8(SI), 16(R10), V2)
	ADDMUL(16(R9), V2, V1, V5)
	ADDMUL(16(R8), V2, V0, V5)
	FINISH(4(SI), 8(R9), V1)
	ADDMUL(8(R8), V1, V0, V5)
	FINISH((SI), (R8), V0)
	JMP four

done:
	VZEROUPPER
	RET
