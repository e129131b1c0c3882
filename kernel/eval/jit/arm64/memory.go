package arm64

import (
	"math/bits"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// These bits turn a store into a load. The top two bits of either are the logarithm of its size.
const loads, loadsSigned opcode = 1 << 22, 1 << 23

// storeOf returns the store of a general register, which may hold the bits of a float.
func storeOf(t lir.Type, mem lir.Mem) opcode {
	if t == lir.F32 {
		mem = lir.U32
	}
	return opcode(0x38000000).with(log2(int64(mem.Bits()/8)), 30, 2)
}

func floatStore(t lir.Type) opcode { return storeOf(t, lir.Full) | 1<<26 }

func loadOf(mem lir.Mem) opcode {
	if mem.Signed() {
		return storeOf(lir.Int, mem) | loadsSigned
	}
	return storeOf(lir.Int, mem) | loads
}

// log2 is exact for a power of two.
func log2(x int64) int64 { return int64(bits.TrailingZeros64(uint64(x))) }

// An address is base + index<<shift + offset. Without an index, that is Nowhere.
type address struct {
	base, index   asm.Loc
	shift, offset int64
}

// addressOf returns that of a Load, a Store or an Address, with all its constants in the offset.
func addressOf(v *lir.Value, args []asm.Loc) address {
	at := address{args[0], args[1], log2(v.Scale), v.Int}
	if at.index.Kind == asm.Imm {
		at.index, at.offset = asm.Loc{}, at.offset+at.index.N*v.Scale
	}
	switch at.base.Kind {
	case asm.StackAt:
		at.base, at.offset = asm.Loc{Kind: asm.Reg, N: sp}, at.offset+at.base.N
	case asm.Imm:
		at.base.N, at.offset = at.base.N+at.offset, 0
	}
	return at
}

// The forms of a load or a store. The plain one has a signed offset of 9 bits.
const (
	scaledOffset opcode = 0x01000000 // unsigned, of 12 bits, in units of the size
	indexed      opcode = 0x00206800
	scaledIndex  opcode = indexed | 1<<12
)

// access loads or stores a register. It may use R16 and R17.
func (a *assembler) access(op opcode, r int, at address) {
	base := a.reg(at.base, r16)
	if at.index.Kind != asm.Nowhere {
		switch index := a.reg(at.index, r17); {
		case at.offset == 0 && at.shift == 0:
			a.emit(op|indexed, r, base, index)
			return
		case at.offset == 0 && at.shift == int64(op>>30):
			a.emit(op|scaledIndex, r, base, index)
			return
		default:
			a.addIndex(r16, base, index, at.shift)
			base = r16
		}
	}
	a.accessAt(op, r, base, at.offset, r17)
}

// accessAt is access at an offset from a register, which may be SP. The spare register must be another.
func (a *assembler) accessAt(op opcode, r, base int, offset int64, spare int) {
	size := int64(1) << (op >> 30)
	switch upper, near := addImmediate.withAddend(offset &^ 0xFFF); {
	case offset%size == 0 && 0 <= offset && offset < size<<12:
		a.emit((op|scaledOffset).with(offset/size, 10, 12), r, base, 0)
	case fits(offset, 9):
		a.emit(op.with(offset, 12, 9), r, base, 0)
	case offset%size == 0 && near:
		a.emit(upper, spare, base, 0)
		a.accessAt(op, r, spare, offset&0xFFF, spare)
	default:
		a.loadConstant(spare, offset)
		a.emit(op|indexed, r, base, spare)
	}
}

// addIndex writes d = base + index<<shift. Only the slower of the two forms of ADD can name SP.
func (a *assembler) addIndex(d, base, index int, shift int64) {
	op := onRegisters[lir.Add]
	if base == sp {
		op = 0x8B206000
	}
	a.emit(op.with(shift, 10, 3), d, base, index)
}

// addConstant writes d = base + x. The base may be SP, and the spare register must be another.
func (a *assembler) addConstant(d, base int, x int64, spare int) {
	if op, ok := addImmediate.withAddend(x); ok {
		a.emit(op, d, base, 0)
		return
	}
	a.loadConstant(spare, x)
	a.addIndex(d, base, spare, 0)
}

// loadAddress computes an Address.
func (a *assembler) loadAddress(d int, at address) {
	base := a.reg(at.base, r16)
	if at.index.Kind != asm.Nowhere {
		if a.addIndex(d, base, a.reg(at.index, r17), at.shift); at.offset == 0 {
			return
		}
		base = d
	}
	a.addConstant(d, base, at.offset, r17)
}
