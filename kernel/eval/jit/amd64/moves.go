package amd64

import (
	"encoding/binary"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

var (
	movTo   = op64(0x8B)
	movFrom = op64(0x89)
	lea     = op64(0x8D)
)

// Value implements [asm.Assembler].
func (a *assembler) Value(v *lir.Value, dst asm.Loc, args []asm.Loc) {
	if v.Op == lir.Store {
		a.store(v, args)
		return
	}
	// The value is computed in its register, or in one of ours if its home is on the stack.
	work := dst
	switch {
	case dst.Kind != asm.Stack:
	case v.Type.IsInteger():
		work = asm.Loc{Kind: asm.Reg, N: rax}
	default:
		work = asm.Loc{Kind: asm.FloatReg, N: x15}
	}
	switch d := int(work.N); {
	case v.Op == lir.Load:
		a.loadFrom(v, d, a.address(v, args))
	case v.Op == lir.Select:
		a.choose(v, work, args)
	case v.Type.IsInteger():
		work.N = int64(a.integer(v, d, args))
	default:
		a.float(v, d, args)
	}
	a.Move(v.Type, dst, work)
}

// Move implements [asm.Assembler]. It changes no flag, and of our registers only RDX and X15.
func (a *assembler) Move(t lir.Type, dst, src asm.Loc) {
	switch {
	case dst == src:
	case dst.Kind == asm.Reg:
		a.load(int(dst.N), src)
	case dst.Kind == asm.FloatReg:
		a.loadFloat(t, int(dst.N), src)
	default:
		a.storeTo(t, lir.Full, memory(rsp, dst.N), src, rdx)
	}
}

// load puts an integer in a register, and changes no flag.
func (a *assembler) load(r int, src asm.Loc) {
	switch {
	case src.Kind == asm.StackAt:
		a.emit(lea, r, memory(rsp, src.N))
	case src.Kind == asm.Reg && int(src.N) == r:
	case src.Kind != asm.Imm:
		a.emit(movTo, r, a.rm(src, r))
	case fits32(src.N):
		a.emit(op64(0xC7), 0, register(r), imm32(src.N)...)
	default:
		a.code = binary.LittleEndian.AppendUint64(append(a.code, 0x48|bit(r > 7), 0xB8|byte(r&7)), uint64(src.N))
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

// rm is reg for an operand that may also be in memory.
func (a *assembler) rm(x asm.Loc, spare int) operand {
	if x.Kind == asm.Stack {
		return memory(rsp, x.N)
	}
	return register(a.reg(x, spare))
}

// floatRM returns a float or a vector as an operand.
func (a *assembler) floatRM(x asm.Loc) operand {
	switch x.Kind {
	case asm.Stack:
		return memory(rsp, x.N)
	case asm.Imm:
		return a.constant(x.N)
	}
	return register(int(x.N))
}

// floatReg is reg for a float or a vector.
func (a *assembler) floatReg(t lir.Type, x asm.Loc, spare int) int {
	if x.Kind == asm.FloatReg {
		return int(x.N)
	}
	a.loadFloat(t, spare, x)
	return spare
}

func (a *assembler) loadFloat(t lir.Type, r int, src asm.Loc) {
	switch {
	case src.Kind != asm.FloatReg:
		a.unary(sized(t, 0x10), t, r, a.floatRM(src)) // MOVSS, MOVSD or MOVUPD
	case int(src.N) != r:
		a.unary(packed(0x28), t, r, register(int(src.N))) // MOVAPD
	}
}

// address returns the memory of a Load, a Store or an Address. It may use RCX and RDX.
func (a *assembler) address(v *lir.Value, args []asm.Loc) operand {
	base, offset := rsp, v.Int+args[0].N
	if args[0].Kind != asm.StackAt {
		base, offset = a.reg(args[0], rcx), v.Int
	}
	if args[1] == (asm.Loc{Kind: asm.Imm}) {
		return memory(base, offset)
	}
	return indexed(base, a.reg(args[1], rdx), v.Scale, offset)
}

// extending holds the instructions that load an integer of each width.
var extending = map[lir.Mem]opcode{
	lir.Full: movTo,
	lir.I8:   escape64(0xBE), lir.U8: escape64(0xB6),
	lir.I16: escape64(0xBF), lir.U16: escape64(0xB7),
	lir.I32: op64(0x63), lir.U32: {code: 0x8B},
}

func (a *assembler) loadFrom(v *lir.Value, d int, from operand) {
	if v.Type.IsInteger() {
		a.emit(extending[v.Mem], d, from)
	} else {
		a.unary(sized(v.Type, 0x10), v.Type, d, from)
	}
}

func (a *assembler) store(v *lir.Value, args []asm.Loc) {
	a.storeTo(v.Args[2].Type, v.Mem, a.address(v, args), args[2], rax)
}

func (a *assembler) storeTo(t lir.Type, mem lir.Mem, to operand, x asm.Loc, spare int) {
	if t.IsVector() || !t.IsInteger() && x.Kind != asm.Imm {
		a.unary(sized(t, 0x11), t, a.floatReg(t, x, x15), to)
		return
	}
	if t == lir.F32 {
		mem = lir.U32
	}
	op := map[int]opcode{8: {code: 0x88, bytes: true}, 16: {prefix: 0x66, code: 0x89}, 32: {code: 0x89}, 64: movFrom}[mem.Bits()]
	if x.Kind == asm.Imm && fits32(x.N) {
		op.code += 0xC7 - 0x89
		a.emit(op, 0, to, imm32(x.N)[:min(mem.Bits()/8, 4)]...)
	} else {
		a.emit(op, a.reg(x, spare), to)
	}
}
