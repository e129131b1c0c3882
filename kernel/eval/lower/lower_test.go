package lower_test

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"testing"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/eval/lower/lowertest"
	"metrolab/kernel/eval/machine"
)

//go:embed cases_test.go
var cases string

func TestEachBackEndDoesWhatGoDoes(t *testing.T) {
	pkg := lowertest.Check(t, cases).SSA()
	for name, c := range map[string]struct {
		compiled any
		calls    [][]any
	}{
		"swapped":    {swapped, [][]any{{1, 2}}},
		"halved":     {halved, [][]any{{3}}},
		"fibonacci":  {fibonacci, [][]any{{0}, {1}, {30}}},
		"arithmetic": {arithmetic, [][]any{{-7, 2}, {math.MinInt, 70}, {1, 0}, {1, -1}}},
		"total":      {total, [][]any{{[]float64{0.1, 0.2, 0.3}, 3}, {[]float64{1}, 2}}},
		"rescued":    {rescued, [][]any{{new(3)}, {(*int)(nil)}}},
		"area":       {area, [][]any{{1.5}}},
		"depth":      {depth, [][]any{{1000}}},
	} {
		for _, policy := range []lower.Policy{lower.Never, lower.AtOnce} {
			t.Run(fmt.Sprint(name, "/policy=", policy), func(t *testing.T) {
				n := lowertest.New(pkg)
				n.Policy = policy
				for _, args := range c.calls {
					n.Compare(t, n.Function(pkg.Func(name)).Call, c.compiled, args...)
				}
			})
		}
	}
}

func TestOnlyLoopsBeginAsMachineCode(t *testing.T) {
	pkg := lowertest.Check(t, cases).SSA()
	for name, loops := range map[string]bool{"swapped": false, "halved": false, "rescued": false, "depth": false, "fibonacci": true, "total": true} {
		code, err := lowertest.New(pkg).Lower(pkg.Func(name))
		if err != nil {
			t.Fatal(err)
		}
		if code.Routine.IsHot() != loops || (code.Body == nil) != loops {
			t.Errorf("%s has the code %+v and the routine %+v", name, code, code.Routine)
		}
	}
}

func TestAFunctionMovesWhenItIsHot(t *testing.T) {
	pkg := lowertest.Check(t, cases).SSA()
	n := lowertest.New(pkg)
	f := n.Function(pkg.Func("halved"))
	for calls := 1; calls <= 2*machine.HotCalls; calls++ {
		n.Compare(t, f.Call, halved, calls)
		if code, _ := f.TryCode(); code.Routine.IsHot() != (calls > machine.HotCalls) {
			t.Fatalf("after %d calls, IsHot is %t", calls, code.Routine.IsHot())
		}
	}
}

func TestRefusalHasItsPosition(t *testing.T) {
	source := lowertest.Check(t, "package main\nfunc f() {\n_ = make(chan [1 << 16]byte)\n}")
	pkg := source.SSA()
	_, err := lowertest.New(pkg).Lower(pkg.Func("f"))
	refusal, ok := errors.AsType[*lower.Error](err)
	if !ok || source.Fset.Position(refusal.Pos).Line != 3 || err.Error() != "unsupported in a cell: a channel whose elements take 64 kB or more" {
		t.Errorf("got %#v", err)
	}
}
