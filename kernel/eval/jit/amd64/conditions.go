package amd64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// A condition is a test of the flags, as it is numbered in Jcc, SETcc and CMOVcc. Its low bit negates it.
type condition byte

const (
	below        condition = 2
	aboveOrEqual condition = 3
	equal        condition = 4
	notEqual     condition = 5
	belowOrEqual condition = 6
	above        condition = 7
	parity       condition = 10
	less         condition = 12
	lessOrEqual  condition = 14
)

// The conditions after CMP x, y, and after CMP y, x.
var (
	forwards  = map[lir.Cond]condition{lir.Eq: equal, lir.Lt: less, lir.Le: lessOrEqual, lir.LtU: below, lir.LeU: belowOrEqual}
	backwards = map[lir.Cond]condition{lir.Eq: equal, lir.Lt: lessOrEqual ^ 1, lir.Le: less ^ 1, lir.LtU: above, lir.LeU: aboveOrEqual}
)

// needsParity reports whether one condition cannot tell the outcome, because a NaN sets the flag for equality.
func needsParity(t lir.Type, cond lir.Cond) bool { return !t.IsInteger() && cond <= lir.Ne }

// compare sets the flags, and returns the condition that stands for cond. It may use RCX, RDX and X15.
func (a *assembler) compare(t lir.Type, cond lir.Cond, x, y asm.Loc) condition {
	negation, table := condition(cond&1), forwards
	cond &^= 1
	if !t.IsInteger() {
		// With the operands reversed, "above" is false for a NaN.
		op := packed(0x2E) // UCOMISD
		if t == lir.F32 {
			op.prefix = 0
		}
		a.unary(op, t, a.floatReg(t, y, x15), a.floatRM(x))
		return map[lir.Cond]condition{lir.Eq: equal, lir.Lt: above, lir.Le: aboveOrEqual}[cond] ^ negation
	}
	if x.Kind != asm.Reg && (y.Kind == asm.Reg || x.Kind == asm.Imm) {
		x, y, table = y, x, backwards
	}
	if r := a.reg(x, rdx); y == (asm.Loc{Kind: asm.Imm}) {
		a.emit(op64(0x85), r, register(r)) // TEST
	} else {
		a.operate(compareNumber, r, y)
	}
	return table[cond] ^ negation
}

// Branch implements [asm.Assembler].
func (a *assembler) Branch(t lir.Type, cond lir.Cond, x, y asm.Loc, to asm.Label) {
	c, unordered := a.compare(t, cond, x, y), a.newLabel()
	if needsParity(t, cond) && cond == lir.Ne {
		a.jumpIf(parity, to)
	} else if needsParity(t, cond) {
		a.jumpIf(parity, unordered)
	}
	a.jumpIf(c, to)
	a.Bind(unordered, false)
}

// set computes a bool in RAX.
func (a *assembler) set(v *lir.Value, args []asm.Loc) {
	setcc := func(c condition, r int) { a.emit(opcode{escape: 1, code: 0x90 | byte(c)}, 0, register(r)) }
	t := v.Args[0].Type
	a.emit(opcode{code: 0x31}, rax, register(rax)) // XOR
	if setcc(a.compare(t, v.Cond, args[0], args[1]), rax); !needsParity(t, v.Cond) {
		return
	}
	if v.Cond == lir.Eq {
		setcc(parity^1, rcx)
		a.emit(opcode{code: 0x20}, rcx, register(rax)) // AND AL, CL
	} else {
		setcc(parity, rcx)
		a.emit(opcode{code: 0x08}, rcx, register(rax)) // OR AL, CL
	}
}

// choose computes a Select in a register.
func (a *assembler) choose(v *lir.Value, dst asm.Loc, args []asm.Loc) {
	t, d, yes, no := v.Args[0].Type, int(dst.N), args[2], args[3]
	switch {
	case v.Type.IsInteger() && !needsParity(t, v.Cond):
		c := a.compare(t, v.Cond, args[0], args[1])
		if yes == dst {
			c, yes, no = c^1, no, yes
		}
		a.load(d, no)
		a.emit(escape64(0x40|byte(c)), d, a.rm(yes, rcx)) // CMOVcc
	case v.Type == t && a.avx:
		a.mask(t, v.Cond, x14, args[0], args[1])
		a.blend(t, d, x14, yes, no)
	default:
		holds, done := a.newLabel(), a.newLabel()
		a.Branch(t, v.Cond, args[0], args[1], holds)
		a.Move(v.Type, dst, no)
		a.Jump(done)
		a.Bind(holds, false)
		a.Move(v.Type, dst, yes)
		a.Bind(done, false)
	}
}
