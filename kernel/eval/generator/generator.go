// Package generator stands in for rand.New(rand.NewPCG(a, b)), so that machine code can draw numbers in line.
//
// The state of a rand.PCG is private. But if nothing else holds the PCG, no program can tell it from
// another source with the same stream, which Go has promised not to change: O'Neill's PCG with 128 bits of
// state and the output function DXSM.
package generator

import (
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"
)

// The state is multiplied by the first 128-bit number, and the second is added. Mixer serves the output.
const (
	MultiplierHigh, MultiplierLow = 0x2360ed051fc65da4, 0x4385df649fccf645
	IncrementHigh, IncrementLow   = 0x5851f42d4c957f2d, 0x14057b7ef767814f
	Mixer                         = 0xda942042e4dd58b5
)

// A Generator is a rand.Rand with its source. A pointer to one is also a pointer to its Rand.
type Generator struct {
	Rand rand.Rand
	// Original is what Rand was at first. They differ once a program has assigned to it.
	Original  rand.Rand
	High, Low uint64
	_         [2]uint64 // fills a cache line, which two goroutines' generators should not share
}

// Known holds generators by their addresses: the one at a is number a >> Shift % len(Known), unless
// another has taken its place. So machine code can tell whether a *rand.Rand is one of them.
var Known [1024]unsafe.Pointer

// Shift drops the bits that the addresses of all generators share.
const Shift = 6

func placeOf(p unsafe.Pointer) *unsafe.Pointer { return &Known[uintptr(p)>>Shift%uintptr(len(Known))] }

// New returns what rand.New(rand.NewPCG(high, low)) does.
func New(high, low uint64) *rand.Rand {
	g := &Generator{High: high, Low: low}
	g.Rand = *rand.New(g)
	g.Original = g.Rand
	atomic.StorePointer(placeOf(unsafe.Pointer(g)), unsafe.Pointer(g))
	return &g.Rand
}

// Is reports whether a pointer is to one of the Known generators.
func Is(p unsafe.Pointer) bool { return p != nil && atomic.LoadPointer(placeOf(p)) == p }

// Uint64 implements rand.Source. A generator that has lost its place takes it again.
func (g *Generator) Uint64() uint64 {
	if p := unsafe.Pointer(g); !Is(p) {
		atomic.StorePointer(placeOf(p), p)
	}
	carried, low := bits.Mul64(g.Low, MultiplierLow)
	low, carry := bits.Add64(low, IncrementLow, 0)
	g.High, g.Low = g.High*MultiplierLow+g.Low*MultiplierHigh+carried+IncrementHigh+carry, low
	x := (g.High ^ g.High>>32) * Mixer
	return (x ^ x>>48) * (low | 1)
}
