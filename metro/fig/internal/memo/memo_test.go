package memo

import "testing"

func TestFuncRemembersUpToItsLimit(t *testing.T) {
	calls := 0
	square := Func(2, func(n int) int { calls++; return n * n })
	for _, step := range []struct{ n, calls int }{{3, 1}, {3, 1}, {4, 2}, {3, 2}, {5, 3}, {3, 4}} {
		if got := square(step.n); got != step.n*step.n || calls != step.calls {
			t.Errorf("square(%d) = %d after %d calls, want %d calls", step.n, got, calls, step.calls)
		}
	}
}
