//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// available lists the implementations that this processor can run, slowest first.
func available() []kernels {
	all := []kernels{portable}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		all = append(all, kernels{"AVX2", dotAVX2, axpyAVX2, stripAVX2})
	}
	return all
}

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func axpyAVX2(a float64, x, y []float64)

//go:noescape
func stripAVX2(c, a, b []float64, s Strip)
