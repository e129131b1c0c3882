package arm64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// sized returns the form for t of an instruction on float32.
func sized(t lir.Type, op opcode) opcode {
	if t == lir.F64 {
		return op | 1<<22
	}
	return op
}

// moveBits is sized for an FMOV to or from a general register, whose size must be the float's.
func moveBits(t lir.Type, op opcode) opcode {
	if t == lir.F64 {
		op |= 1 << 31
	}
	return sized(t, op)
}

var (
	floatOps   = [...]opcode{lir.Add: 0x1E202800, lir.Sub: 0x1E203800, lir.Mul: 0x1E200800, lir.Div: 0x1E201800, lir.Min: 0x1E205800}
	bitwiseOps = [...]opcode{lir.And: 0x0E201C00, lir.Or: 0x0EA01C00, lir.Xor: 0x2E201C00, lir.AddBits: 0x5EE08400}
	roundings  = [...]opcode{lir.ToEven: 0x1E244000, lir.Up: 0x1E24C000, lir.Down: 0x1E254000, lir.ToZero: 0x1E25C000}
)

// float computes a float in d, which is F31 or may be the register of an operand.
func (a *assembler) float(v *lir.Value, d int, args []asm.Loc) {
	t, from := v.Type, v.Args[0].Type
	operand := func(i int) int { return a.floatReg(from, args[i], f31-i) }
	sign := int64(-1 << 63)
	if t == lir.F32 {
		sign = 1 << 31
	}
	switch op := v.Op; {
	case op == lir.Add, op == lir.Sub, op == lir.Mul, op == lir.Div, op == lir.Min:
		a.emit(sized(t, floatOps[op]), d, operand(0), operand(1))
	case op == lir.And && isConstant(args[1], sign-1):
		a.emit(sized(t, 0x1E20C000), d, operand(0), 0) // FABS
	case op == lir.Xor && isConstant(args[1], sign):
		a.emit(sized(t, 0x1E214000), d, operand(0), 0) // FNEG
	case op == lir.And, op == lir.Or, op == lir.Xor, op == lir.AddBits:
		a.emit(bitwiseOps[op], d, operand(0), operand(1))
	case op == lir.Shl, op == lir.ShrU && args[1].N == 0: // USHR cannot shift by 0.
		a.emit(opcode(0x5F405400).with(args[1].N, 16, 6), d, operand(0), 0) // SHL
	case op == lir.ShrU:
		a.emit(opcode(0x7F400400).with(-args[1].N, 16, 6), d, operand(0), 0) // USHR
	case op == lir.Sqrt:
		a.emit(sized(t, 0x1E21C000), d, operand(0), 0)
	case op == lir.Round:
		a.emit(sized(t, roundings[v.Int]), d, operand(0), 0)
	case op == lir.FMA:
		a.emit(sized(t, 0x1F000000).with(int64(operand(2)), 10, 5), d, operand(0), operand(1))
	case op == lir.Convert && from == lir.Int:
		a.emit(sized(t, 0x9E220000), d, a.regOrZero(args[0], r16), 0) // SCVTF
	case op == lir.Convert && from == lir.F32:
		a.emit(0x1E22C000, d, operand(0), 0) // FCVT
	case op == lir.Convert:
		a.emit(0x1E624000, d, operand(0), 0)
	case op == lir.Bits && args[0].Kind == asm.Reg:
		a.emit(moveBits(t, 0x1E270000), d, int(args[0].N), 0)
	case op == lir.Bits:
		a.loadFloat(t, d, args[0])
	default:
		panic("arm64: cannot compute " + v.String())
	}
}
