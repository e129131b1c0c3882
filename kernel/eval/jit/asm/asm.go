// Package asm is the contract between the compiler and a back end for one architecture.
//
// Machine code is called by a trampoline of package exec, and works in the trampoline's frame. It never
// changes the stack pointer, the frame pointer or its own return address, so that the runtime can
// turn a fault in it into a panic. To call Go it returns to the trampoline, which makes
// the call and then resumes it. No register survives that.
package asm

import "metrolab/kernel/eval/jit/lir"

// A Loc is where a value is.
type Loc struct {
	Kind Kind
	N    int64
}

// A Kind says what the number of a Loc means.
type Kind uint8

// The kinds of location.
const (
	Nowhere  Kind = iota
	Reg           // a general register, by its number in an instruction
	FloatReg      // a floating-point or vector register, likewise
	Stack         // memory at this offset from the stack pointer. It is aligned to 8 bytes, also for a vector.
	Imm           // a constant, by its bits
	StackAt       // the address of that memory
)

// A Label is a place in the code.
type Label int

// A Target describes a processor.
type Target struct {
	// Regs and FloatRegs may be allocated. The back end has the others for its own use.
	Regs, FloatRegs []Loc
	// ArgRegs and FloatArgRegs are those of Go's calling convention, in its order.
	ArgRegs, FloatArgRegs []Loc
	// Rounds, Fuses and Vectors say whether it has Round, FMA and the vector types.
	Rounds, Fuses, Vectors bool
	// New returns an assembler for one function, which may use vectors only if it says so.
	New func(usesVectors bool) Assembler
}

// An Assembler writes one function. Any operand may be in any kind of location that suits its type,
// and a destination, which is a register or on the stack, may also be an operand.
type Assembler interface {
	// Bind places a label. One that heads a hot loop is worth aligning.
	Bind(l Label, headsLoop bool)
	// Move copies a value. It changes no register that is allocated or holds an argument, but dst.
	Move(t lir.Type, dst, src Loc)
	// Value computes a Load, a Store or a pure value other than Math.
	Value(v *lir.Value, dst Loc, args []Loc)
	Jump(to Label)
	// Branch jumps if x cond y.
	Branch(t lir.Type, cond lir.Cond, x, y Loc, to Label)
	// Call calls a Go func value, which is a constant or on the stack. Its arguments are in place.
	Call(function Loc)
	Return()
	// Finish returns the code. It is entered at its first byte, which lies at the start of a page.
	Finish() []byte
}
