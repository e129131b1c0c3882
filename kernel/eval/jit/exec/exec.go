// Package exec runs machine code.
//
// The code lies in pages that are first writable and then executable, never both. It is entered through a
// trampoline in Go's assembly, and has no frame of its own. Its scalars lie in the trampoline's frame. Its pointers
// lie in an array among the trampoline's arguments, where the garbage collector scans them and a
// move of the stack adjusts them, and where they need no write barrier.
//
// The runtime cannot unwind or preempt machine code. So to call Go, the code returns with the func value
// and the address at which to go on, and the trampoline makes the call. The arguments are by then in the
// registers of Go's internal calling convention (cmd/compile/abi-internal.md).
package exec

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"metrolab/kernel/eval/jit/regalloc"
)

// Outgoing is the number of bytes that a call of Go may take on the stack, for its arguments, its
// results, and the spilling of those in registers.
const Outgoing = 320

// private is the number of bytes after those, in which the trampoline keeps its own state.
const private = 16

// A Size is one of the sizes of frame. Each has a trampoline, whose frame holds
// Outgoing + private + 8*scalars bytes.
type Size int

var sizes = [...]struct{ scalars, pointers int }{{38, 8}, {150, 32}, {982, 128}, {8150, 2048}, {262102, 1 << 18}}

// ErrTooLarge is the error for a function that needs more than the largest frame.
var ErrTooLarge = errors.New("it keeps too many values at once")

// SizeFor returns the least frame with room for these words.
func SizeFor(scalars, pointers int) (Size, error) {
	for i, s := range sizes {
		if scalars <= s.scalars && pointers <= s.pointers {
			return Size(i), nil
		}
	}
	return 0, ErrTooLarge
}

// Frame returns the offsets of its parts from the stack pointer of machine code.
func (s Size) Frame() regalloc.Frame {
	scalars := belowFrame + Outgoing + private
	entry := scalars + 8*sizes[s].scalars + aboveFrame
	return regalloc.Frame{Outgoing: belowFrame, Scalars: scalars, Args: entry + 8, Pointers: entry + 32}
}

// Code is a function in executable memory, which is given back once the Code cannot be reached.
type Code struct {
	entry uintptr
	size  Size
	keep  []unsafe.Pointer
}

// Install copies a function to executable memory. It keeps alive the objects whose addresses are in it.
func Install(text []byte, size Size, keep []unsafe.Pointer) (*Code, error) {
	pages, err := mapCode(text)
	if err != nil {
		return nil, fmt.Errorf("the system refuses executable memory: %w", err)
	}
	c := &Code{uintptr(unsafe.Pointer(&pages[0])), size, keep}
	runtime.AddCleanup(c, unmapCode, pages)
	return c, nil
}

// Stack returns about how many bytes of stack a run takes.
func (c *Code) Stack() int { return 8 * (sizes[c.size].scalars + sizes[c.size].pointers) }

// Run runs the code. The last two arguments may point into the caller's stack, and must if
// the code has a result that is a pointer, since it is stored with no write barrier.
func (c *Code) Run(frame, scalars, pointers unsafe.Pointer) {
	if c.size == 0 {
		enter0(c.entry, frame, scalars, pointers, [8]unsafe.Pointer{})
	} else {
		c.runLarge(frame, scalars, pointers)
	}
	runtime.KeepAlive(c)
}

// runLarge gives each array of pointers a function of its own, so that a small one takes little stack.
func (c *Code) runLarge(frame, scalars, pointers unsafe.Pointer) {
	switch c.size {
	case 1:
		enter1(c.entry, frame, scalars, pointers, [32]unsafe.Pointer{})
	case 2:
		run2(c.entry, frame, scalars, pointers)
	case 3:
		run3(c.entry, frame, scalars, pointers)
	default:
		run4(c.entry, frame, scalars, pointers)
	}
}

//go:noinline
func run2(entry uintptr, frame, scalars, pointers unsafe.Pointer) {
	enter2(entry, frame, scalars, pointers, [128]unsafe.Pointer{})
}

//go:noinline
func run3(entry uintptr, frame, scalars, pointers unsafe.Pointer) {
	enter3(entry, frame, scalars, pointers, [2048]unsafe.Pointer{})
}

//go:noinline
func run4(entry uintptr, frame, scalars, pointers unsafe.Pointer) {
	enter4(entry, frame, scalars, pointers, [1 << 18]unsafe.Pointer{})
}
