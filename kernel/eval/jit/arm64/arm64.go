// Package arm64 is the back end for 64-bit ARM. It needs only ARMv8.0, and has no vectors.
//
// R16, R17 and R26, and F29 to F31, hold nothing between two values. R18 belongs to the
// system, and R27 to R30 to Go, so the code never changes them. The constants that take more than
// two instructions lie in pools, which follow the code or interrupt a long one.
package arm64

import "metrolab/kernel/eval/jit/asm"

// The general registers that have a job. None holds an argument of Go.
const (
	r16 = 16
	r17 = 17
	r26 = 26 // In a call it holds the func value.
	// The instruction says which of these two the number 31 means.
	zero = 31
	sp   = 31
)

// The floating-point registers that are not allocated.
const (
	f29 = 29
	f30 = 30
	f31 = 31
)

// Host describes every such processor.
func Host() *asm.Target {
	locs := func(kind asm.Kind, first, last int64) (all []asm.Loc) {
		for n := first; n <= last; n++ {
			all = append(all, asm.Loc{Kind: kind, N: n})
		}
		return all
	}
	return &asm.Target{
		Regs:         append(locs(asm.Reg, 0, 15), locs(asm.Reg, 19, 25)...),
		FloatRegs:    locs(asm.FloatReg, 0, f29-1),
		ArgRegs:      locs(asm.Reg, 0, 15),
		FloatArgRegs: locs(asm.FloatReg, 0, 15),
		Rounds:       true,
		Fuses:        true,
		New:          func(bool) asm.Assembler { return &assembler{labels: map[asm.Label]int{}} },
	}
}
