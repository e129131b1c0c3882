// Package par spreads independent pieces of work over the processors.
//
// The pieces never depend on the number of processors, so neither does any rounding.
package par

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls f for each i in [0, n), and returns when all the calls have.
func For(n int, f func(i int)) {
	With(n, func() struct{} { return struct{}{} }, func(_ struct{}, i int, _ bool) { f(i) })
}

// With is like For, but gives each goroutine its own state, and tells f whether it is running
// on the goroutine that called With.
func With[S any](n int, state func() S, f func(s S, i int, caller bool)) {
	var next atomic.Int64
	work := func(caller bool) {
		s := state()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			f(s, int(i), caller)
		}
	}
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		wg.Go(func() { work(false) })
	}
	defer wg.Wait()
	work(true)
}

// Block is the length of the ranges of Blocks: a few vectors of it fit in the level-2 cache.
const Block = 4096

// Count returns the number of ranges into which Blocks cuts [0, n).
func Count(n int) int { return (n + Block - 1) / Block }

// Blocks calls f for consecutive ranges [lo, hi) that cover [0, n).
func Blocks(n int, f func(lo, hi int)) {
	if n <= 4*Block { // too short to repay waking a thread
		for lo := 0; lo < n; lo += Block {
			f(lo, min(lo+Block, n))
		}
		return
	}
	For(Count(n), func(i int) { f(i*Block, min((i+1)*Block, n)) })
}

// Sum adds, in order, the values of f on the ranges of Blocks.
func Sum(n int, f func(lo, hi int) float64) float64 {
	parts := make([]float64, Count(n))
	Blocks(n, func(lo, hi int) { parts[lo/Block] = f(lo, hi) })
	var sum float64
	for _, part := range parts {
		sum += part
	}
	return sum
}
