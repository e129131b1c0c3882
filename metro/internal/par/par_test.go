package par

import (
	"runtime"
	"slices"
	"testing"
)

func TestBlocksCoverOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, n := range []int{0, 1, Block, Block + 1, 20*Block + 7} {
		visits := make([]int, n)
		total := Sum(n, func(lo, hi int) float64 {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
			return float64(hi - lo)
		})
		if total != float64(n) || slices.ContainsFunc(visits, func(v int) bool { return v != 1 }) {
			t.Errorf("%d elements: the ranges sum to %v, or overlap", n, total)
		}
	}
}
