package amd64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// vector computes what only vectors have, and the lane of one.
func (a *assembler) vector(v *lir.Value, d int, args []asm.Loc) {
	switch t, from, x := v.Type, v.Args[0].Type, args[0]; v.Op {
	case lir.Set:
		if from == lir.Floats {
			a.mask(from, v.Cond, d, x, args[1])
		} else {
			a.intsMask(v.Cond, d, x, args[1])
		}
	case lir.Blend:
		a.blend(t, d, a.floatReg(t, x, x14), args[1], args[2])
	case lir.Splat: // VBROADCASTSD
		a.vex(opcode{prefix: 0x66, escape: 2, code: 0x19}, t, d, 0, a.floatRM(a.asFloat(x, x15)))
	case lir.Pack:
		a.pair(x14, args[0], args[1])
		a.pair(x15, args[2], args[3])
		a.vex(opcode{prefix: 0x66, escape: 3, code: 0x18}, t, d, x14, register(x15), 1) // VINSERTF128
	case lir.Lane:
		a.lane(d, x, v.Int)
	default:
		panic("amd64: cannot compute " + v.String())
	}
}

// asFloat moves a word from a general register to the spare floating-point one.
func (a *assembler) asFloat(x asm.Loc, spare int) asm.Loc {
	if x.Kind != asm.Reg {
		return x
	}
	a.unary(movq(0x6E, lir.F64), lir.F64, spare, register(int(x.N)))
	return floatLoc(spare)
}

// pair puts two words in the lower half of d.
func (a *assembler) pair(d int, x, y asm.Loc) {
	low := a.floatReg(lir.F64, a.asFloat(x, d), d)
	a.vex(packed(0x14), lir.F64, d, low, a.whole(lir.F64, a.asFloat(y, x13), x13)) // VUNPCKLPD
}

func (a *assembler) lane(d int, x asm.Loc, n int64) {
	switch {
	case x.Kind == asm.Stack:
		a.loadFloat(lir.F64, d, asm.Loc{Kind: asm.Stack, N: x.N + 8*n})
	case x.Kind == asm.Imm || n == 0:
		a.loadFloat(lir.F64, d, x)
	case n == 1:
		a.vex(packed(0x15), lir.F64, d, int(x.N), register(int(x.N))) // VUNPCKHPD
	default:
		a.vex(opcode{prefix: 0x66, escape: 3, code: 0x19}, lir.Floats, int(x.N), 0, register(d), 1) // VEXTRACTF128
		a.lane(d, floatLoc(d), n-2)
	}
}

// predicates are those of VCMPPD.
var predicates = map[lir.Cond]byte{lir.Eq: 0, lir.Lt: 1, lir.Le: 2, lir.Ne: 4, lir.NotLt: 5, lir.NotLe: 6}

// mask compares floats, or vectors of them. It needs AVX.
func (a *assembler) mask(t lir.Type, cond lir.Cond, d int, x, y asm.Loc) {
	a.vex(sized(t, 0xC2), t, d, a.floatReg(t, x, x15), a.floatRM(y), predicates[cond])
}

// intsMask compares signed integers, for which there are only == and >.
func (a *assembler) intsMask(cond lir.Cond, d int, x, y asm.Loc) {
	op, negate := opcode{prefix: 0x66, escape: 2, code: 0x37}, cond.IsNegation() // VPCMPGTQ
	switch cond &^ 1 {
	case lir.Eq:
		op.code = 0x29 // VPCMPEQQ
	case lir.Lt:
		x, y = y, x
	case lir.Le:
		negate = !negate
	default:
		panic("amd64: cannot compare unsigned lanes")
	}
	if a.vex(op, lir.Ints, d, a.floatReg(lir.Ints, x, x15), a.floatRM(y)); negate {
		a.vex(packed(bitwiseOps[lir.Xor]), lir.Ints, d, d, a.constant(-1))
	}
}

// blend is VBLENDVPD, or VBLENDVPS for a float32.
func (a *assembler) blend(t lir.Type, d, mask int, yes, no asm.Loc) {
	op := opcode{prefix: 0x66, escape: 3, code: 0x4B - bit(t == lir.F32)}
	a.vex(op, t, d, a.floatReg(t, no, x15), a.whole(t, yes, x13), byte(mask<<4))
}
