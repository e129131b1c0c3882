package eval_test

import (
	"runtime"
	"testing"
)

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestRunningACellAgainKeepsNothing(t *testing.T) {
	const cell = `
import "slices"
const N = 3
type P struct{ x float64; next *P }
func (p P) String() string { return "P" }
func Sum[T int | float64](xs []T) (s T) { for _, x := range xs { s += x }; return }
func mk() any { type local struct{ n int }; return local{N} }
data := make([]float64, 1000)
p := P{x: p.x + 1}
f := func() float64 { return Sum(data) + p.x }
fmt.Println(p, f(), mk(), slices.Max(data))`
	runs := 10_000
	if testing.Short() {
		runs = 300
	}
	n := newNotebook(t)
	repeat := func(code string, times int) {
		for range times {
			if err := n.run(t.Context(), code); err != nil {
				t.Fatal(err)
			}
			n.stdout.take()
		}
	}
	repeat("p := struct{ x float64 }{}", 1)
	repeat(cell, 100)
	before := liveHeap()
	repeat(cell, runs)
	grown := liveHeap() - before
	t.Logf("%d runs grew the heap by %d bytes", runs, grown)
	if grown > 256<<10 {
		t.Errorf("%d runs grew the heap by %d bytes", runs, grown)
	}
	runtime.KeepAlive(n)
}
