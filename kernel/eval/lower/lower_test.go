package lower_test

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"testing"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/eval/lower/lowertest"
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
		for _, yaegi := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/yaegi=", yaegi), func(t *testing.T) {
				n := lowertest.New(pkg)
				n.NoFastPath = yaegi
				for _, args := range c.calls {
					n.Compare(t, n.Function(pkg.Func(name)).Call, c.compiled, args...)
				}
			})
		}
	}
}

func TestChoiceOfBackEnd(t *testing.T) {
	pkg := lowertest.Check(t, cases).SSA()
	const neither = ", and has neither a loop nor floating-point arithmetic"
	for name, want := range map[string]string{
		"swapped": "", "fibonacci": "", "total": "",
		"rescued": "it makes a closure" + neither,
		"depth":   "it puts a value in an interface" + neither,
	} {
		code, err := lowertest.New(pkg).Lower(pkg.Func(name))
		if err != nil {
			t.Fatal(err)
		}
		if code.Interpreted != want || (code.Routine != nil) != (want == "") || (code.Deep != nil) != (want != "") {
			t.Errorf("%s has the code %+v, want the reason %q", name, code, want)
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
