package arm64

import (
	"encoding/binary"

	"metrolab/kernel/eval/jit/asm"
)

// An assembler writes one function. Its positions count instructions.
type assembler struct {
	code   []opcode
	labels map[asm.Label]int
	jumps  []jump

	// These wait for the next island.
	branches []jump
	literals []literal
	stretch  int // where the last island ended
}

// A jump is an instruction that lacks its distance to a label.
type jump struct {
	at int
	to asm.Label
}

// A literal is a load that lacks its distance to a constant.
type literal struct {
	at   int
	bits int64
}

const (
	branch   opcode = 0x14000000
	branchIf opcode = 0x54000000
	nop      opcode = 0xD503201F
	ret      opcode = 0xD65F03C0
)

// The widths of the distance in B, and in a conditional branch or the load of a literal.
const farBits, nearBits = 26, 19

// maxStretch is the number of instructions after which an island is due. Each adds at
// most two words to the island, so the first can still reach the island's end.
const maxStretch = 1 << (nearBits - 3)

// Bind implements [asm.Assembler].
func (a *assembler) Bind(l asm.Label, headsLoop bool) {
	const alignment = 4
	for headsLoop && len(a.code)%alignment != 0 {
		a.emit(nop, 0, 0, 0)
	}
	a.labels[l] = len(a.code)
	a.keepInReach()
}

// Jump implements [asm.Assembler].
func (a *assembler) Jump(to asm.Label) {
	a.jumps = append(a.jumps, jump{len(a.code), to})
	a.emit(branch, 0, 0, 0)
}

// jumpIf writes a conditional branch. It needs the opposite one for a label that lies too far back.
func (a *assembler) jumpIf(op, opposite opcode, to asm.Label) {
	switch at, bound := a.labels[to]; {
	case !bound:
		a.branches = append(a.branches, jump{len(a.code), to})
		a.emit(op, 0, 0, 0)
	case fits(int64(at-len(a.code)), nearBits):
		a.emit(op.with(int64(at-len(a.code)), 5, nearBits), 0, 0, 0)
	default:
		a.emit(opposite.with(2, 5, nearBits), 0, 0, 0)
		a.Jump(to)
	}
}

func (a *assembler) loadLiteral(op opcode, r int, bits int64) {
	a.literals = append(a.literals, literal{len(a.code), bits})
	a.emit(op, r, 0, 0)
}

// keepInReach writes an island if one is due, and a jump over it. It changes no register and no flag.
func (a *assembler) keepInReach() {
	if at := len(a.code); at-a.stretch >= maxStretch {
		a.emit(branch, 0, 0, 0)
		a.island()
		a.code[at] = branch.with(int64(len(a.code)-at), 0, farBits)
	}
}

// island completes the instructions that reach only 1 MB. It holds their constants, and
// a far jump for each branch whose label is still to come.
func (a *assembler) island() {
	aim := func(from, to int) { a.code[from] = a.code[from].with(int64(to-from), 5, nearBits) }
	for _, b := range a.branches {
		if at, bound := a.labels[b.to]; bound {
			aim(b.at, at)
		} else {
			aim(b.at, len(a.code))
			a.Jump(b.to)
		}
	}
	if len(a.code)%2 != 0 {
		a.emit(nop, 0, 0, 0)
	}
	pool := map[int64]int{}
	for _, l := range a.literals {
		if _, ok := pool[l.bits]; !ok {
			pool[l.bits], a.code = len(a.code), append(a.code, opcode(l.bits), opcode(l.bits>>32))
		}
		aim(l.at, pool[l.bits])
	}
	a.branches, a.literals, a.stretch = a.branches[:0], a.literals[:0], len(a.code)
}

// Call implements [asm.Assembler].
func (a *assembler) Call(function asm.Loc) {
	a.keepInReach()
	a.load(r26, function)
	a.emit(opcode(0x10000000).with(2, 5, nearBits), r16, 0, 0) // ADR of the instruction after RET
	a.emit(ret, 0, 0, 0)
}

// Return implements [asm.Assembler].
func (a *assembler) Return() {
	a.loadConstant(r26, 0)
	a.emit(ret, 0, 0, 0)
}

// Finish implements [asm.Assembler].
func (a *assembler) Finish() []byte {
	if a.island(); !fits(int64(len(a.code)), farBits) {
		panic("arm64: a function has more than 128 MB of code")
	}
	for _, j := range a.jumps {
		a.code[j.at] = branch.with(int64(a.labels[j.to]-j.at), 0, farBits)
	}
	text := make([]byte, 0, 4*len(a.code))
	for _, op := range a.code {
		text = binary.LittleEndian.AppendUint32(text, uint32(op))
	}
	return text
}
