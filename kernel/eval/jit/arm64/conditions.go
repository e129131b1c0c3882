package arm64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// A condition is a test of the flags, as it is numbered in B.cond and CSEL. Its low bit negates it.
type condition int64

const (
	equal          condition = 0
	higherOrSame   condition = 2
	lower          condition = 3
	minus          condition = 4
	higher         condition = 8
	lowerOrSame    condition = 9
	greaterOrEqual condition = 10
	less           condition = 11
	greater        condition = 12
	lessOrEqual    condition = 13
)

// The conditions after CMP x, y, after FCMP x, y, and after either with y, x. After FCMP a NaN
// counts as less, and as higher, so all of those for floats are false for it.
var (
	forwards      = [...]condition{lir.Eq: equal, lir.Lt: less, lir.Le: lessOrEqual, lir.LtU: lower, lir.LeU: lowerOrSame}
	floatForwards = [len(forwards)]condition{lir.Eq: equal, lir.Lt: minus, lir.Le: lowerOrSame}
	backwards     = [...]condition{lir.Eq: equal, lir.Lt: greater, lir.Le: greaterOrEqual, lir.LtU: higher, lir.LeU: higherOrSame}
)

// when gives its condition to a conditional select.
func (op opcode) when(c condition) opcode { return op.with(int64(c), 12, 4) }

// compare sets the flags, and returns the condition that stands for cond. It may use any of our registers.
func (a *assembler) compare(t lir.Type, cond lir.Cond, x, y asm.Loc) condition {
	table := &forwards
	if x.Kind == asm.Imm {
		x, y, table = y, x, &backwards
	} else if !t.IsInteger() {
		table = &floatForwards
	}
	const fcmp, withZero, cmp opcode = 0x1E202000, 8, 0xEB000000
	switch immediate, ok := compareImmediate.withAddend(y.N); {
	case !t.IsInteger() && isConstant(y, 0):
		a.emit(sized(t, fcmp|withZero), 0, a.floatReg(t, x, f31), 0)
	case !t.IsInteger():
		a.emit(sized(t, fcmp), 0, a.floatReg(t, x, f31), a.floatReg(t, y, f30))
	case y.Kind == asm.Imm && ok:
		a.emit(immediate, zero, a.reg(x, r16), 0)
	default:
		a.emit(cmp, zero, a.reg(x, r16), a.reg(y, r17))
	}
	return table[cond&^1] ^ condition(cond&1)
}

// Branch implements [asm.Assembler].
func (a *assembler) Branch(t lir.Type, cond lir.Cond, x, y asm.Loc, to asm.Label) {
	if a.keepInReach(); t.IsInteger() && cond <= lir.Ne && isConstant(y, 0) {
		const nonZero = 1 << 24
		op := opcode(0xB4000000).with(int64(cond-lir.Eq), 24, 1).with(int64(a.reg(x, r16)), 0, 5) // CBZ or CBNZ
		a.jumpIf(op, op^nonZero, to)
		return
	}
	op := branchIf.with(int64(a.compare(t, cond, x, y)), 0, 4)
	a.jumpIf(op, op^1, to)
}

// choose computes a Select in a register.
func (a *assembler) choose(v *lir.Value, d int, args []asm.Loc) {
	t, c, yes, no := v.Type, a.compare(v.Args[0].Type, v.Cond, args[0], args[1]), args[2], args[3]
	if t.IsInteger() {
		a.emit(opcode(0x9A800000).when(c), d, a.regOrZero(yes, r16), a.regOrZero(no, r17)) // CSEL
	} else {
		a.emit(sized(t, 0x1E200C00).when(c), d, a.floatReg(t, yes, f31), a.floatReg(t, no, f30)) // FCSEL
	}
}
