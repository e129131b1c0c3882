// Package amd64 is the back end for x86-64. It needs only SSE2, and uses AVX, AVX2, FMA and SSE4.1 where
// the processor has them.
//
// RAX, RCX and RDX, and X13 to X15, hold nothing between two values. The constants that are not
// immediate operands follow the code, each repeated over a whole vector.
package amd64

import (
	"golang.org/x/sys/cpu"

	"metrolab/kernel/eval/jit/asm"
)

// The general registers that have a job.
const (
	rax = 0
	rcx = 1
	rdx = 2
	rsp = 4
)

// The floating-point registers that are not allocated. Only x15 holds no argument of Go.
const (
	x13 = 13
	x14 = 14
	x15 = 15
)

// Host describes the processor on which the program runs.
func Host() *asm.Target {
	locs := func(kind asm.Kind, numbers ...int64) (all []asm.Loc) {
		for _, n := range numbers {
			all = append(all, asm.Loc{Kind: kind, N: n})
		}
		return all
	}
	avx := cpu.X86.HasAVX
	floats := locs(asm.FloatReg, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14)
	return &asm.Target{
		Regs:         locs(asm.Reg, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
		FloatRegs:    floats[:x13],
		ArgRegs:      locs(asm.Reg, 0, 3, 1, 7, 6, 8, 9, 10, 11),
		FloatArgRegs: floats,
		Rounds:       cpu.X86.HasSSE41,
		Fuses:        avx && cpu.X86.HasFMA,
		Vectors:      avx && cpu.X86.HasAVX2 && cpu.X86.HasFMA,
		New: func(usesVectors bool) asm.Assembler {
			return &assembler{avx: avx, usesVectors: usesVectors, labels: map[asm.Label]int{}, constants: map[int64]int{}}
		},
	}
}
