package amd64

import (
	"math/bits"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// The numbers of the arithmetic instructions, which are part of their opcodes.
var arithmetic = map[lir.Op]int{lir.Add: 0, lir.Or: 1, lir.And: 4, lir.Sub: 5, lir.Xor: 6}

const compareNumber = 7

// The numbers of the shifts, and of the instructions that work on RDX:RAX.
var (
	shifts    = map[lir.Op]int{lir.Shl: 4, lir.ShrU: 5, lir.Shr: 7}
	onRAXPair = map[lir.Op]int{lir.MulHighU: 4, lir.MulHigh: 5, lir.DivU: 6, lir.RemU: 6, lir.Div: 7, lir.Rem: 7}
)

func isReg(x asm.Loc, r int) bool { return x == asm.Loc{Kind: asm.Reg, N: int64(r)} }

// integer computes an integer or a pointer, in d if that is convenient. It returns the register that holds it.
func (a *assembler) integer(v *lir.Value, d int, args []asm.Loc) int {
	from := v.Args[0].Type
	switch x := args[0]; v.Op {
	case lir.Add, lir.Sub, lir.And, lir.Or, lir.Xor, lir.Mul:
		return a.binary(v.Op, d, x, args[1])
	case lir.Shl, lir.Shr, lir.ShrU:
		a.shift(v.Op, d, x, args[1])
	case lir.MulHigh, lir.MulHighU:
		a.load(rax, x)
		a.emit(op64(0xF7), onRAXPair[v.Op], a.rm(args[1], rcx))
		return rdx
	case lir.Div, lir.DivU, lir.Rem, lir.RemU:
		return a.divide(v.Op, x, args[1])
	case lir.Extend:
		a.emit(extending[v.Mem], d, a.rm(x, rcx))
	case lir.Address:
		a.emit(lea, d, a.address(v, args))
	case lir.Set:
		a.set(v, args)
		return rax
	case lir.Convert: // CVTTSD2SI or CVTTSS2SI
		op := sized(from, 0x2C)
		op.wide = true
		a.unary(op, from, d, a.floatRM(x))
	case lir.Bits:
		if from.IsInteger() {
			a.load(d, x)
		} else {
			a.unary(movq(0x7E, from), from, a.floatReg(from, x, x15), register(d))
		}
	case lir.Signs: // VMOVMSKPD
		a.vex(packed(0x50), from, d, 0, register(a.floatReg(from, x, x15)))
	case lir.Lane:
		a.lane(x15, x, v.Int)
		a.unary(movq(0x7E, lir.F64), lir.F64, x15, register(d))
	default:
		panic("amd64: cannot compute " + v.String())
	}
	return d
}

// operate applies an arithmetic instruction to a register. It may use RCX.
func (a *assembler) operate(number, r int, y asm.Loc) {
	switch {
	case y.Kind == asm.Imm && fits8(y.N):
		a.emit(op64(0x83), number, register(r), byte(y.N))
	case y.Kind == asm.Imm && fits32(y.N):
		a.emit(op64(0x81), number, register(r), imm32(y.N)...)
	default:
		a.emit(op64(byte(number<<3|3)), r, a.rm(y, rcx))
	}
}

func (a *assembler) binary(op lir.Op, d int, x, y asm.Loc) int {
	if isReg(y, d) && op.Commutes() {
		x, y = y, x
	}
	small := y.Kind == asm.Imm && fits32(y.N)
	switch separate := x.Kind == asm.Reg && !isReg(x, d); {
	case op == lir.Add && separate && small:
		a.emit(lea, d, memory(int(x.N), y.N))
	case op == lir.Add && separate && y.Kind == asm.Reg:
		a.emit(lea, d, indexed(int(x.N), int(y.N), 1, 0))
	case op == lir.Mul && small && (y.N == 2 || y.N == 3 || y.N == 5 || y.N == 9):
		r := a.reg(x, rax)
		a.emit(lea, d, indexed(r, r, y.N-1, 0))
	case op == lir.Mul && small && y.N > 0 && y.N&(y.N-1) == 0:
		a.shift(lir.Shl, d, x, asm.Loc{Kind: asm.Imm, N: int64(bits.TrailingZeros64(uint64(y.N)))})
	case op == lir.Mul && small:
		a.emit(op64(0x69), d, a.rm(x, rax), imm32(y.N)...)
	default:
		if isReg(y, d) && !isReg(x, d) {
			d = rax
		}
		if a.load(d, x); op == lir.Mul {
			a.emit(escape64(0xAF), d, a.rm(y, rcx))
		} else {
			a.operate(arithmetic[op], d, y)
		}
	}
	return d
}

func (a *assembler) shift(op lir.Op, d int, x, count asm.Loc) {
	if count.Kind == asm.Imm {
		a.load(d, x)
		a.emit(op64(0xC1), shifts[op], register(d), byte(count.N&63))
		return
	}
	a.load(rcx, count)
	a.load(d, x)
	a.emit(op64(0xD3), shifts[op], register(d))
}

func (a *assembler) divide(op lir.Op, x, y asm.Loc) int {
	a.load(rcx, y)
	a.load(rax, x)
	done := a.newLabel()
	if op == lir.Div || op == lir.Rem {
		// IDIV would trap on MinInt64 / -1.
		usual := a.newLabel()
		a.operate(compareNumber, rcx, asm.Loc{Kind: asm.Imm, N: -1})
		a.jumpIf(notEqual, usual)
		a.emit(op64(0xF7), 3, register(rax)) // NEG
		a.load(rdx, asm.Loc{Kind: asm.Imm})
		a.Jump(done)
		a.Bind(usual, false)
		a.code = append(a.code, 0x48, 0x99) // CQO
	} else {
		a.load(rdx, asm.Loc{Kind: asm.Imm})
	}
	a.emit(op64(0xF7), onRAXPair[op], register(rcx))
	a.Bind(done, false)
	if op == lir.Div || op == lir.DivU {
		return rax
	}
	return rdx
}
