package arm64

import (
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// Value implements [asm.Assembler].
func (a *assembler) Value(v *lir.Value, dst asm.Loc, args []asm.Loc) {
	if a.keepInReach(); v.Op == lir.Store {
		t := v.Args[2].Type
		if args[2].Kind != asm.FloatReg {
			a.access(storeOf(t, v.Mem), a.word(t, args[2], r26), addressOf(v, args))
		} else {
			a.access(floatStore(t), int(args[2].N), addressOf(v, args))
		}
		return
	}
	// The value is computed in its register, or in one of ours if its home is on the stack.
	work := dst
	switch {
	case dst.Kind != asm.Stack:
	case v.Type.IsInteger():
		work = asm.Loc{Kind: asm.Reg, N: r16}
	default:
		work = asm.Loc{Kind: asm.FloatReg, N: f31}
	}
	switch d := int(work.N); {
	case v.Op == lir.Load && v.Type.IsInteger():
		a.access(loadOf(v.Mem), d, addressOf(v, args))
	case v.Op == lir.Load:
		a.access(floatStore(v.Type)|loads, d, addressOf(v, args))
	case v.Op == lir.Select:
		a.choose(v, d, args)
	case v.Type.IsInteger():
		a.integer(v, d, args)
	default:
		a.float(v, d, args)
	}
	a.Move(v.Type, dst, work)
}

// Move implements [asm.Assembler].
func (a *assembler) Move(t lir.Type, dst, src asm.Loc) {
	switch a.keepInReach(); {
	case dst == src:
	case dst.Kind == asm.Reg:
		a.load(int(dst.N), src)
	case dst.Kind == asm.FloatReg:
		a.loadFloat(t, int(dst.N), src)
	case src.Kind == asm.FloatReg:
		a.accessAt(floatStore(t), int(src.N), sp, dst.N, r17)
	default:
		a.accessAt(storeOf(t, lir.Full), a.word(t, src, r16), sp, dst.N, r17)
	}
}

// load puts an integer in a register. It changes no other, and no flag.
func (a *assembler) load(r int, src asm.Loc) {
	switch {
	case src.Kind == asm.Imm:
		a.loadConstant(r, src.N)
	case src.Kind == asm.Stack:
		a.accessAt(loadOf(lir.Full), r, sp, src.N, r)
	case src.Kind == asm.StackAt:
		a.addConstant(r, sp, src.N, r)
	case int(src.N) != r:
		a.emit(onRegisters[lir.Or], r, zero, int(src.N))
	}
}

// reg returns a register that holds an integer: its own, or the spare one.
func (a *assembler) reg(x asm.Loc, spare int) int {
	if x.Kind == asm.Reg {
		return int(x.N)
	}
	a.load(spare, x)
	return spare
}

// regOrZero is reg for an operand in which the number 31 means 0.
func (a *assembler) regOrZero(x asm.Loc, spare int) int {
	if isConstant(x, 0) {
		return zero
	}
	return a.reg(x, spare)
}

// word is regOrZero for a value that is only to be stored. It may be a float, unless it is in a register.
func (a *assembler) word(t lir.Type, x asm.Loc, spare int) int {
	if t == lir.F32 && x.Kind == asm.Stack { // A wider load would have to wait for the store of it.
		a.accessAt(loadOf(lir.U32), spare, sp, x.N, spare)
		return spare
	}
	return a.regOrZero(x, spare)
}

func isConstant(x asm.Loc, bits int64) bool { return x == asm.Loc{Kind: asm.Imm, N: bits} }

func (a *assembler) loadConstant(r int, x int64) {
	const movn, movz, movk opcode = 0x92800000, 0xD2800000, 0xF2800000
	// MOVZ fills the other quarters of the register with zeros, and MOVN with ones.
	differing := func(fill int64) (quarters []int64) {
		for q := range int64(4) {
			if uint16((x^fill)>>(16*q)) != 0 {
				quarters = append(quarters, q)
			}
		}
		return quarters
	}
	op, first, quarters := movz, x, differing(0)
	if others := differing(-1); len(others) < len(quarters) {
		op, first, quarters = movn, ^x, others
	}
	switch orr, isMask := onMasks[lir.Or].withMask(x); {
	case len(quarters) == 0:
		a.emit(op, r, 0, 0)
	case len(quarters) > 1 && isMask:
		a.emit(orr, r, zero, 0)
	case len(quarters) > 2:
		a.loadLiteral(0x58000000, r, x)
	default:
		for _, q := range quarters {
			a.emit(op.with(q, 21, 2).with(first>>(16*q), 5, 16), r, 0, 0)
			op, first = movk, x
		}
	}
}

// loadFloat puts a float in a register. It may use R26, and changes no flag.
func (a *assembler) loadFloat(t lir.Type, r int, src asm.Loc) {
	switch short, isShort := shortFloat(t, src.N); {
	case src.Kind == asm.Stack:
		a.accessAt(floatStore(t)|loads, r, sp, src.N, r26)
	case src.Kind == asm.FloatReg:
		if int(src.N) != r {
			a.emit(sized(lir.F64, 0x1E204000), r, int(src.N), 0) // FMOV
		}
	case src.N == 0:
		a.emit(0x6F00E400, r, 0, 0) // MOVI
	case isShort:
		a.emit(sized(t, 0x1E201000).with(short, 13, 8), r, 0, 0) // FMOV
	default:
		a.loadLiteral(0x5C000000, r, src.N)
	}
}

// floatReg is reg for a float.
func (a *assembler) floatReg(t lir.Type, x asm.Loc, spare int) int {
	if x.Kind == asm.FloatReg {
		return int(x.N)
	}
	a.loadFloat(t, spare, x)
	return spare
}
