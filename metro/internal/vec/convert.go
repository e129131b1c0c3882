package vec

import (
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/wide"
)

// Widen writes src to dst as wide numbers.
func Widen(dst []wide.Float, src []float64) {
	par.Blocks(len(src), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = wide.From(src[i])
		}
	})
}

// Narrow writes scale·src to dst. Elements out of the range of a float64 become zero or infinite.
func Narrow(dst []float64, src []wide.Float, scale wide.Float) {
	par.Blocks(len(src), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = src[i].Mul(scale).Float64()
		}
	})
}
