// Package par is the library's worker pool. [For] and [Blocks] spread a loop over the processors,
// and a [Job] runs long tasks that report progress and can fail.
//
// The caller sees what a plain loop would have given it. The pieces never depend on the number of
// processors, so neither does any rounding, and a panic in a worker is raised again in the caller.
// After a loop its goroutines wait a fraction of a millisecond for the next, and then end.
package par

import (
	"runtime"
	"sync"
)

// For calls f for each i in [0, n), and returns when all the calls have.
func For(n int, f func(i int)) {
	With(n, func() struct{} { return struct{}{} }, func(_ struct{}, i int, _ bool) { f(i) })
}

// With is like For, but gives each goroutine its own state, and tells f whether it is running
// on the goroutine that called With.
func With[S any](n int, state func() S, f func(s S, i int, caller bool)) {
	workers := min(n, runtime.GOMAXPROCS(0))
	if workers <= 1 {
		s := state()
		for i := range n {
			f(s, i, true)
		}
		return
	}
	task := func(caller bool) func(int) error {
		s := sync.OnceValue(state) // so that each goroutine allocates its own, and only if it gets a task
		return func(i int) error { f(s(), i, caller); return nil }
	}
	l := &loop{pool: newPool(n), task: func() func(int) error { return task(false) }}
	defer l.stop()
	for range workers - 1 {
		l.invite()
	}
	l.work(new(int64), task(true))
	l.wait()
	if err := l.outcome(); err != nil {
		panic(err)
	}
}

// Block is the length of the ranges of Blocks: a few vectors of it fit in the level-2 cache.
const Block = 4096

// Count returns the number of ranges into which Blocks cuts [0, n).
func Count(n int) int { return (n + Block - 1) / Block }

// Blocks calls f for consecutive ranges [lo, hi) that cover [0, n).
func Blocks(n int, f func(lo, hi int)) {
	if n <= 2*Block || n <= 4*Block && !Ready() { // too short to repay sharing, or waking a thread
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
