package ir_test

import (
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/lowertest"
)

const source = `package main
type T struct{}
func (*T) Method() { _ = func() { _ = func() {} } }
func made() []int { return make([]int, 1, 4) }
func named() []int { var makeslice [4]int; return makeslice[:1] }
func swaps(a, b, n int) int {
	for range n { a, b = b, a }
	return a
}
func jumps(n int) {
	if n > 0 { goto second }
first:
	n--
second:
	if n > 3 { goto first }
	for n < 0 { for n < -5 { n++ } }
}
func recovers() (n int, err error) { defer func() { recover() }(); return 1, nil }`

func TestEveryLoopHasABackwardEdge(t *testing.T) {
	var walk func(path []*ssa.BasicBlock)
	walk = func(path []*ssa.BasicBlock) {
		from := path[len(path)-1]
		for _, to := range from.Succs {
			if ir.Backward(from, to) {
				continue
			}
			if slices.Contains(path, to) {
				t.Fatalf("the blocks %v loop without a poll", path)
			}
			walk(append(path, to))
		}
	}
	for _, b := range lowertest.Check(t, source).SSA().Func("jumps").Blocks {
		walk([]*ssa.BasicBlock{b})
	}
}

func TestASwapSavesOneValue(t *testing.T) {
	saved := 0
	for _, b := range lowertest.Check(t, source).SSA().Func("swaps").Blocks {
		for k, to := range b.Succs {
			phis, sources := ir.Edge(b, k)
			for i, v := range sources {
				if ir.Backward(b, to) && ir.Overwritten(v, phis[:i]) {
					saved++
				}
			}
		}
	}
	if saved != 1 {
		t.Errorf("%d values are saved", saved)
	}
}

func TestIdiomsOfSSA(t *testing.T) {
	pkg := lowertest.Check(t, source).SSA()
	for name, want := range map[string]bool{"made": true, "named": false} {
		if got := ir.MadeSlice(pkg.Func(name).Blocks[0].Instrs[0].(*ssa.Alloc)); got != want {
			t.Errorf("in %s, MadeSlice is %t", name, got)
		}
	}
	names := make([]string, 2)
	for v, k := range ir.RecoveredResults(pkg.Func("recovers")) {
		names[k] = v.(*ssa.Alloc).Comment
	}
	if !slices.Equal(names, []string{"n", "err"}) {
		t.Errorf("the recovered results are %q", names)
	}
}

func TestNamesInATraceback(t *testing.T) {
	pkg := lowertest.Check(t, source).SSA()
	method := pkg.Prog.LookupMethod(types.NewPointer(pkg.Type("T").Type()), pkg.Pkg, "Method")
	for want, fn := range map[string]*ssa.Function{
		"made": pkg.Func("made"), "T.Method": method, "a function inside T.Method": method.AnonFuncs[0].AnonFuncs[0], "": pkg.Func("init"),
	} {
		if got := ir.DisplayName(fn); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
