package eval_test

import (
	"context"
	"strings"
	"testing"
)

// valueOf returns the value of a cell, as a control would keep its callback.
func valueOf[T any](t *testing.T, n *notebook, code string) (value T) {
	t.Helper()
	if err := n.Run(t.Context(), "a cell", code, func(v any) { value = v.(T) }); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestResetStopsGoroutines(t *testing.T) {
	n := newNotebook(t)
	start := valueOf[func(func())](t, n, "func(f func()) { go func() { f(); for {} }() }")
	contexts := make(chan context.Context, 1)
	if err := n.Do(t.Context(), func() { start(func() { contexts <- n.Context() }) }); err != nil {
		t.Fatal(err)
	}
	ctx := <-contexts
	if ctx.Err() != nil {
		t.Fatal("the goroutine was stopped with its cell")
	}
	if n.Reset(); ctx.Err() == nil {
		t.Error("the goroutine is still running")
	}
}

func TestResetLeavesNoStaleFunction(t *testing.T) {
	n := newNotebook(t)
	f := valueOf[func() int](t, n, "k := 1\nfunc() int { return k }")
	n.Reset()
	if err := n.Do(t.Context(), func() { f() }); err == nil || !strings.Contains(err.Error(), "undefined: k") {
		t.Errorf("a function that uses a forgotten variable gave the error %v", err)
	}
}
