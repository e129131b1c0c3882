package budget

import "testing"

func TestScratchPassesArraysOnOnlyAfterRelease(t *testing.T) {
	first := NewScratch()
	a, b := first.Floats(100), first.Floats(100)
	if beside := NewScratch().Floats(100); &a[0] == &b[0] || &beside[0] == &a[0] || &beside[0] == &b[0] {
		t.Fatal("an array is in use twice")
	}
	huge := first.Floats(keptElements)
	first.Release()

	between := NewScratch()
	between.Floats(7)
	between.Release()

	next := NewScratch()
	if c, d, e := next.Floats(100), next.Floats(100), next.Floats(100); &c[0] != &a[0] || &d[0] != &b[0] || &e[0] == &a[0] || &e[0] == &b[0] {
		t.Error("the released arrays did not come back once each")
	}
	if again := NewScratch().Floats(keptElements); &again[0] == &huge[0] {
		t.Error("an array past the limit was kept")
	}
	if n := len((*Scratch)(nil).Floats(5)); n != 5 {
		t.Errorf("a nil Scratch gave %d elements, want 5", n)
	}
}
