package eval_test

import (
	"runtime"
	"strings"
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

// A table pasted into a cell takes memory in proportion to its length.
func TestLongLiteral(t *testing.T) {
	const length = 20_000
	n := newNotebook(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := n.run(t.Context(), "data := []float64{"+strings.Repeat("1.5, ", length)+"2.5}\nfmt.Println(len(data), data[len(data)-1])"); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if got := n.stdout.take(); got != "20001 2.5\n" {
		t.Errorf("printed %q", got)
	}
	if each := (after.TotalAlloc - before.TotalAlloc) / length; each > 10<<10 {
		t.Errorf("compiling allocated %d bytes for each element", each)
	}
}
