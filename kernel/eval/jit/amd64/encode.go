package amd64

import (
	"encoding/binary"
	"math/bits"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// An assembler writes one function. The encodings are those of volume 2 of Intel's manual.
type assembler struct {
	avx, usesVectors bool

	code      []byte
	labels    map[asm.Label]int
	jumps     []fixup
	constants map[int64]int // the number of each in the pool
	pool      []int64
	poolUses  []fixup
	local     asm.Label // the last label that was made here. They count down from -1.
}

// A fixup is a 32-bit distance from the end of an instruction to a label, or to a constant of the pool.
type fixup struct{ at, end, target int }

// An operand is what a ModRM byte names: a register, or memory.
type operand struct {
	mode        mode
	base, index int // or the number of a register or of a constant. An index of rsp is none.
	scale       int64
	offset      int32
}

type mode uint8

const (
	inRegister mode = iota
	inMemory
	inPool
)

func register(n int) operand { return operand{base: n} }

func memory(base int, offset int64) operand {
	return operand{mode: inMemory, base: base, index: rsp, scale: 1, offset: int32(offset)}
}

func indexed(base, index int, scale, offset int64) operand {
	return operand{inMemory, base, index, scale, int32(offset)}
}

func (a *assembler) constant(bits int64) operand {
	n, ok := a.constants[bits]
	if !ok {
		n, a.pool = len(a.pool), append(a.pool, bits)
		a.constants[bits] = n
	}
	return operand{mode: inPool, base: n}
}

// An opcode is the part of an instruction that is fixed.
type opcode struct {
	prefix byte // 0, 0x66, 0xF3 or 0xF2
	escape byte // 1 for 0F, 2 for 0F 38, 3 for 0F 3A
	code   byte
	wide   bool // REX.W or VEX.W
	bytes  bool // It names a register's low byte, which for some needs a REX prefix.
}

func op64(code byte) opcode     { return opcode{code: code, wide: true} }
func escape64(code byte) opcode { return opcode{escape: 1, code: code, wide: true} }

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// extensions returns the bits R, X and B, which extend the registers of an instruction.
func extensions(reg int, rm operand) byte {
	return bit(reg > 7)<<2 | bit(rm.mode == inMemory && rm.index > 7)<<1 | bit(rm.mode != inPool && rm.base > 7)
}

// emit writes an instruction in the legacy encoding. reg is a register, or more bits of the opcode.
func (a *assembler) emit(op opcode, reg int, rm operand, immediate ...byte) {
	if op.prefix != 0 {
		a.code = append(a.code, op.prefix)
	}
	if rex := bit(op.wide)<<3 | extensions(reg, rm); rex != 0 || op.bytes {
		a.code = append(a.code, 0x40|rex)
	}
	a.code = append(a.code, [][]byte{nil, {0x0F}, {0x0F, 0x38}, {0x0F, 0x3A}}[op.escape]...)
	a.operands(op.code, reg, rm, immediate)
}

// vex writes an instruction in the VEX encoding, on 256 bits if t is a vector. An unused second operand is 0.
func (a *assembler) vex(op opcode, t lir.Type, reg, second int, rm operand, immediate ...byte) {
	var prefix byte
	for i, p := range []byte{0, 0x66, 0xF3, 0xF2} {
		if p == op.prefix {
			prefix = byte(i)
		}
	}
	rxb, last := extensions(reg, rm), byte(^second&15)<<3|bit(t.IsVector())<<2|prefix
	if rxb&3 == 0 && op.escape == 1 && !op.wide {
		a.code = append(a.code, 0xC5, ^rxb&4<<5|last)
	} else {
		a.code = append(a.code, 0xC4, ^rxb<<5|op.escape, bit(op.wide)<<7|last)
	}
	a.operands(op.code, reg, rm, immediate)
}

func (a *assembler) operands(code byte, reg int, rm operand, immediate []byte) {
	modRM := func(mod, rm int) { a.code = append(a.code, code, byte(mod<<6|reg&7<<3|rm&7)) }
	switch rm.mode {
	case inRegister:
		modRM(3, rm.base)
	case inPool:
		modRM(0, 5)
		a.poolUses = append(a.poolUses, fixup{len(a.code), len(a.code) + 4 + len(immediate), rm.base})
		a.code = append(a.code, imm32(0)...)
	default:
		mod, offset := 2, imm32(int64(rm.offset))
		if rm.offset == 0 && rm.base&7 != 5 {
			mod, offset = 0, nil
		} else if fits8(int64(rm.offset)) {
			mod, offset = 1, offset[:1]
		}
		if rm.index == rsp && rm.base&7 != rsp {
			modRM(mod, rm.base)
		} else {
			modRM(mod, 4)
			a.code = append(a.code, byte(bits.TrailingZeros64(uint64(rm.scale))<<6|rm.index&7<<3|rm.base&7))
		}
		a.code = append(a.code, offset...)
	}
	a.code = append(a.code, immediate...)
}

func fits8(x int64) bool   { return x == int64(int8(x)) }
func fits32(x int64) bool  { return x == int64(int32(x)) }
func imm32(x int64) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(x)) }

func (a *assembler) newLabel() asm.Label {
	a.local--
	return a.local
}

// Bind implements [asm.Assembler].
func (a *assembler) Bind(l asm.Label, headsLoop bool) {
	const alignment = 32
	for headsLoop && len(a.code)%alignment != 0 {
		// The long NOPs of 8 and 4 bytes, or NOP with prefixes.
		switch gap := alignment - len(a.code)%alignment; {
		case gap >= 8:
			a.code = append(a.code, 0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0)
		case gap >= 4:
			a.code = append(a.code, 0x0F, 0x1F, 0x40, 0)
		default:
			a.code = append(a.code, []byte{0x66, 0x66, 0x90}[3-gap:]...)
		}
	}
	a.labels[l] = len(a.code)
}

// jump writes a jump in its short form, if that is known to reach, or else in its long one.
func (a *assembler) jump(to asm.Label, short byte, long ...byte) {
	if at, bound := a.labels[to]; bound && fits8(int64(at-len(a.code)-2)) {
		a.code = append(a.code, short, byte(at-len(a.code)-2))
		return
	}
	a.code = append(append(a.code, long...), imm32(0)...)
	a.jumps = append(a.jumps, fixup{len(a.code) - 4, len(a.code), int(to)})
}

// Jump implements [asm.Assembler].
func (a *assembler) Jump(to asm.Label) { a.jump(to, 0xEB, 0xE9) }

func (a *assembler) jumpIf(c condition, to asm.Label) { a.jump(to, 0x70|byte(c), 0x0F, 0x80|byte(c)) }

// Call implements [asm.Assembler].
func (a *assembler) Call(function asm.Loc) {
	a.load(rdx, function)
	a.leaveVectors()
	a.code = append(a.code, 0x4C, 0x8D, 0x25, 1, 0, 0, 0, 0xC3) // LEA R12, [RIP+1]; RET
}

// Return implements [asm.Assembler].
func (a *assembler) Return() {
	a.leaveVectors()
	a.code = append(a.code, 0x31, 0xD2, 0xC3) // XOR EDX, EDX; RET
}

// leaveVectors is VZEROUPPER. Without it, the SSE instructions of Go's code would be slow.
func (a *assembler) leaveVectors() {
	if a.usesVectors {
		a.code = append(a.code, 0xC5, 0xF8, 0x77)
	}
}

// Finish implements [asm.Assembler].
func (a *assembler) Finish() []byte {
	const entry = 8 * lir.Lanes
	for len(a.code)%64 != 0 {
		a.code = append(a.code, 0xCC)
	}
	for _, f := range a.jumps {
		copy(a.code[f.at:], imm32(int64(a.labels[asm.Label(f.target)]-f.end)))
	}
	for _, f := range a.poolUses {
		copy(a.code[f.at:], imm32(int64(len(a.code)+entry*f.target-f.end)))
	}
	for _, bits := range a.pool {
		for range lir.Lanes {
			a.code = binary.LittleEndian.AppendUint64(a.code, uint64(bits))
		}
	}
	return a.code
}
