package arm64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// The instructions with two registers, and with a register and a mask.
var (
	onRegisters = [...]opcode{
		lir.Add: 0x8B000000, lir.Sub: 0xCB000000, lir.And: 0x8A000000, lir.Or: 0xAA000000, lir.Xor: 0xCA000000,
		lir.Mul: 0x9B007C00, lir.MulHigh: 0x9B407C00, lir.MulHighU: 0x9BC07C00,
		lir.Div: 0x9AC00C00, lir.DivU: 0x9AC00800, lir.Rem: 0x9AC00C00, lir.RemU: 0x9AC00800,
		lir.Shl: 0x9AC02000, lir.ShrU: 0x9AC02400, lir.Shr: 0x9AC02800,
	}
	onMasks = [...]opcode{lir.And: 0x92000000, lir.Or: 0xB2000000, lir.Xor: 0xD2000000}
)

// bitField returns SBFM or UBFM. They rotate to the right, keep the bits that were at or below top, and extend.
func bitField(signed bool, rotation, top int64) opcode {
	op := opcode(0xD3400000)
	if signed {
		op = 0x93400000
	}
	return op.with(rotation, 16, 6).with(top, 10, 6)
}

// integer computes an integer or a pointer in d, which is R16 or may be the register of an operand.
func (a *assembler) integer(v *lir.Value, d int, args []asm.Loc) {
	switch from, x := v.Args[0].Type, args[0]; {
	case lir.Add <= v.Op && v.Op <= lir.Shr:
		a.binary(v.Op, d, x, args[1])
	case v.Op == lir.Extend:
		a.emit(bitField(v.Mem.Signed(), 0, int64(v.Mem.Bits()-1)), d, a.regOrZero(x, r16), 0)
	case v.Op == lir.Address:
		a.loadAddress(d, addressOf(v, args))
	case v.Op == lir.Set: // CSINC
		a.emit(opcode(0x9A800400).when(a.compare(from, v.Cond, x, args[1])^1), d, zero, zero)
	case v.Op == lir.Convert: // FCVTZS
		a.emit(sized(from, 0x9E380000), d, a.floatReg(from, x, f31), 0)
	case v.Op == lir.Bits && from.IsInteger():
		a.load(d, x)
	case v.Op == lir.Bits:
		a.emit(moveBits(from, 0x1E260000), d, a.floatReg(from, x, f31), 0)
	default:
		panic("arm64: cannot compute " + v.String())
	}
}

func (a *assembler) binary(op lir.Op, d int, x, y asm.Loc) {
	if x.Kind == asm.Imm && op.Commutes() {
		x, y = y, x
	}
	if y.Kind == asm.Imm && a.byConstant(op, d, x, y.N) {
		return
	}
	n, m := a.regOrZero(x, r16), a.regOrZero(y, r17)
	if op == lir.Rem || op == lir.RemU {
		a.emit(onRegisters[op], r26, n, m)
		a.emit(opcode(0x9B008000).with(int64(n), 10, 5), d, r26, m) // MSUB
	} else {
		a.emit(onRegisters[op], d, n, m)
	}
}

// byConstant writes an operation as one instruction that holds its constant, if there is one.
func (a *assembler) byConstant(op lir.Op, d int, x asm.Loc, c int64) bool {
	isPower := func(c int64) bool { return c > 0 && c&(c-1) == 0 }
	instruction, ok := opcode(0), true
	switch {
	case op == lir.Add:
		instruction, ok = addImmediate.withAddend(c)
	case op == lir.Sub:
		instruction, ok = addImmediate.withAddend(-c)
	case op == lir.Xor && c == -1:
		a.emit(0xAA200000, d, zero, a.reg(x, r16)) // ORN
		return true
	case op == lir.And, op == lir.Or, op == lir.Xor:
		instruction, ok = onMasks[op].withMask(c)
	case op == lir.Shl:
		instruction = bitField(false, -c, 63-c)
	case op == lir.Shr, op == lir.ShrU:
		instruction = bitField(op == lir.Shr, c, 63)
	case op == lir.Mul && isPower(c):
		return a.byConstant(lir.Shl, d, x, log2(c))
	case op == lir.Mul && isPower(c-1):
		n := a.reg(x, r16)
		a.emit(onRegisters[lir.Add].with(log2(c-1), 10, 6), d, n, n)
		return true
	default:
		return false
	}
	if ok {
		a.emit(instruction, d, a.reg(x, r16), 0)
	}
	return ok
}
