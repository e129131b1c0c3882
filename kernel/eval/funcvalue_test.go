package eval_test

import (
	"runtime"
	"testing"
)

func TestOldBodiesAreFreed(t *testing.T) {
	const cell = `
type T struct{}
func (T) M(n int) int { return n }
func U(n int) int { if n == 0 { return 0 }; return U(n - 1) }
func G[V any](v V) V { return v }
for _, f := range held { f(1) }
held = []func(int) int{U, T{}.M, G[int], interface{ M(int) int }(T{}).M}`
	const runs = 100
	n := newNotebook(t)
	repeat := func(code string, times int) int64 {
		for range times {
			if err := n.run(t.Context(), code); err != nil {
				t.Fatal(err)
			}
		}
		return liveHeap()
	}
	repeat("var held []func(int) int", 1)
	before := repeat(cell, 10)
	// One cell that stays alive holds more than 10 kB of syntax and code.
	if grown := repeat(cell, runs) - before; grown > runs<<10 {
		t.Errorf("%d runs grew the heap by %d bytes", runs, grown)
	}
	runtime.KeepAlive(n)
}
