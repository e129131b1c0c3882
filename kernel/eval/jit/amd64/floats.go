package amd64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// packed returns an instruction on a whole register.
func packed(code byte) opcode { return opcode{prefix: 0x66, escape: 1, code: code} }

// sized returns the form of an instruction for a float32, a float64 or a vector.
func sized(t lir.Type, code byte) opcode {
	op := packed(code)
	switch t {
	case lir.F32:
		op.prefix = 0xF3
	case lir.F64:
		op.prefix = 0xF2
	}
	return op
}

// movq returns the move of a float's bits: 0x6E from a general register, or 0x7E to one.
func movq(code byte, t lir.Type) opcode {
	return opcode{prefix: 0x66, escape: 1, code: code, wide: t != lir.F32}
}

var (
	floatOps   = map[lir.Op]byte{lir.Add: 0x58, lir.Mul: 0x59, lir.Sub: 0x5C, lir.Div: 0x5E}
	bitwiseOps = map[lir.Op]byte{lir.And: 0x54, lir.Or: 0x56, lir.Xor: 0x57, lir.AddBits: 0xD4}
	intsOps    = map[lir.Op]byte{lir.Add: 0xD4, lir.Sub: 0xFB}
)

// unary writes an instruction with two operands, in whichever encoding the function uses.
func (a *assembler) unary(op opcode, t lir.Type, reg int, rm operand, immediate ...byte) {
	if a.avx {
		a.vex(op, t, reg, 0, rm, immediate...)
	} else {
		a.emit(op, reg, rm, immediate...)
	}
}

// apply writes d = x op y. Without AVX it may use X13.
func (a *assembler) apply(op opcode, t lir.Type, d, x int, y operand, immediate ...byte) {
	if a.avx {
		a.vex(op, t, d, x, y, immediate...)
		return
	}
	if y == register(d) && x != d {
		a.loadFloat(t, x13, floatLoc(d))
		y = register(x13)
	}
	a.loadFloat(t, d, floatLoc(x))
	a.emit(op, d, y, immediate...)
}

func floatLoc(r int) asm.Loc { return asm.Loc{Kind: asm.FloatReg, N: int64(r)} }

// whole returns an operand of an instruction that reads a whole register, which a slot of a scalar is not.
func (a *assembler) whole(t lir.Type, x asm.Loc, spare int) operand {
	if x.Kind == asm.Stack && !t.IsVector() {
		return register(a.floatReg(t, x, spare))
	}
	return a.floatRM(x)
}

// float computes a float or a vector in d, which is X15 or may be the register of an operand.
func (a *assembler) float(v *lir.Value, d int, args []asm.Loc) {
	t, x := v.Type, args[0]
	if v.Op.Commutes() && (x.Kind != asm.FloatReg || args[1] == floatLoc(d)) {
		x, args = args[1], []asm.Loc{args[1], x}
	}
	switch v.Op {
	case lir.Add, lir.Sub, lir.Mul, lir.Div:
		op := sized(t, floatOps[v.Op])
		if t == lir.Ints {
			op = packed(intsOps[v.Op])
		}
		a.apply(op, t, d, a.floatReg(t, x, x15), a.floatRM(args[1]))
	case lir.And, lir.Or, lir.Xor, lir.AddBits:
		a.apply(packed(bitwiseOps[v.Op]), t, d, a.floatReg(t, x, x15), a.whole(t, args[1], x14))
	case lir.Shl, lir.ShrU: // PSLLQ and PSRLQ
		number, r := map[lir.Op]int{lir.Shl: 6, lir.ShrU: 2}[v.Op], a.floatReg(t, x, x15)
		if a.avx {
			a.vex(packed(0x73), t, number, d, register(r), byte(args[1].N))
		} else {
			a.loadFloat(t, d, floatLoc(r))
			a.emit(packed(0x73), number, register(d), byte(args[1].N))
		}
	case lir.Min:
		// MINSD gives its second operand for two zeros or a NaN. Both orders together give Go's answer.
		r := a.floatReg(t, x, x15)
		a.apply(sized(t, 0x5D), t, x14, r, a.floatRM(args[1]))
		a.apply(sized(t, 0x5D), t, x13, x14, register(r))
		a.apply(packed(bitwiseOps[lir.Or]), t, d, x13, register(x14))
	case lir.Sqrt:
		a.inPlace(sized(t, 0x51), t, d, a.floatReg(t, x, x15))
	case lir.Round:
		const quietly = 8
		op := opcode{prefix: 0x66, escape: 3, code: map[lir.Type]byte{lir.F32: 0x0A, lir.F64: 0x0B, lir.Floats: 0x09}[t]}
		a.inPlace(op, t, d, a.floatReg(t, x, x15), byte(v.Int)|quietly)
	case lir.FMA:
		a.fma(t, d, x, args[1], args[2])
	case lir.Convert:
		a.convert(t, v.Args[0].Type, d, x)
	case lir.Bits:
		if from := v.Args[0].Type; from.IsInteger() {
			a.unary(movq(0x6E, t), t, d, register(a.reg(x, rax)))
		} else {
			a.loadFloat(from, d, x)
		}
	default:
		a.vector(v, d, args)
	}
}

// inPlace writes an instruction of one operand. Its scalar form also reads the register that it
// writes, or with AVX a second one. Naming the operand there spares a wait for an unrelated value.
func (a *assembler) inPlace(op opcode, t lir.Type, d, x int, immediate ...byte) {
	if t.IsVector() {
		a.vex(op, t, d, 0, register(x), immediate...)
	} else {
		a.apply(op, t, d, x, register(x), immediate...)
	}
}

func (a *assembler) fma(t lir.Type, d int, x, y, z asm.Loc) {
	form := func(code byte) opcode {
		return opcode{prefix: 0x66, escape: 2, code: code + bit(!t.IsVector()), wide: t != lir.F32}
	}
	if y == floatLoc(d) {
		x, y = y, x
	}
	if z == floatLoc(d) { // VFMADD231
		a.vex(form(0xB8), t, d, a.floatReg(t, x, x14), a.floatRM(y))
		return
	}
	a.loadFloat(t, d, x)
	a.vex(form(0xA8), t, d, a.floatReg(t, y, x14), a.floatRM(z)) // VFMADD213
}

func (a *assembler) convert(to, from lir.Type, d int, x asm.Loc) {
	if from != lir.Int { // CVTSS2SD or CVTSD2SS
		a.inPlace(sized(from, 0x5A), from, d, a.floatReg(from, x, x15))
		return
	}
	op := sized(to, 0x2A) // CVTSI2SD or CVTSI2SS, into a cleared register
	op.wide = true
	a.apply(packed(bitwiseOps[lir.Xor]), to, d, d, register(d))
	a.apply(op, to, d, d, a.rm(x, rax))
}
