package eval_test

import (
	"strings"
	"testing"

	"metrolab/kernel/eval/assist"
	"metrolab/kernel/eval/lower"
)

const releaseDeclarations = `import ("math/big"; "strings")
type Base struct{ X int }
type Outer struct{ Base; Y int }
type F func(int) int
func twice[T int | float64](x T) T { return 2 * x }
`

// TestLaterGoWorksOrIsNamed tries what is new in Go 1.27, whichever release runs it.
func TestLaterGoWorksOrIsNamed(t *testing.T) {
	const (
		promoted = "unsupported in a cell: the promoted field X as a key, which is new in Go 1.27; cells are Go 1.26, so set it in a literal for the field Base"
		inferred = "cells are Go 1.26, which infers type arguments only in calls, assignments and returns"
		library  = "cells have the standard library of Go 1.26"
	)
	for code, want := range map[string]struct{ refusal, shows string }{
		`Outer{X: 1, Y: 2}`:                                               {refusal: promoted},
		`[]*Outer{{X: 1}}`:                                                {refusal: promoted},
		`func f() Outer { return Outer{X: 1} }`:                           {refusal: promoted},
		`func (f F) Map[U any](g func(int) U) U { return g(1) }`:          {refusal: "a generic method, which is new in Go 1.27"},
		`func(int) iter.Seq[int] { return nil }(1) == nil; import "iter"`: {"is no generic method", "true\n"},
		`F(twice)(2)`:                                              {inferred, "4\n"},
		`[]F{twice}[0](2)`:                                         {inferred, "4\n"},
		`map[int]F{1: twice}[1](2)`:                                {inferred, "4\n"},
		`struct{ f F }{f: twice}.f(2)`:                             {inferred, "4\n"},
		`c := make(chan F, 1); c <- twice; (<-c)(2)`:               {inferred, "4\n"},
		`import "cmp"; []func(a, b int) int{cmp.Compare}[0](2, 1)`: {inferred, "1\n"},
		`strings.CutLast("a.b", ".")`:                              {refusal: library},
		`new(big.Int).Divide`:                                      {refusal: library},
	} {
		onBothPaths(t, code, func(t *testing.T, n *notebook) {
			if err := n.run(t.Context(), releaseDeclarations); err != nil {
				t.Fatal(err)
			}
			if n.Policy == lower.WhenHot {
				editEverywhere(t, n, code)
			}
			err := n.run(t.Context(), code)
			if got := n.shown.take(); err == nil && (want.shows == "" || got != want.shows) {
				t.Errorf("shows %q, want %q or a refusal", got, want.shows)
			} else if err != nil && !strings.Contains(err.Error(), want.refusal) {
				t.Errorf("the error lacks %q:\n%v", want.refusal, err)
			}
		})
	}
}

// editEverywhere completes and inspects at each place in the code.
func editEverywhere(t *testing.T, n *notebook, code string) {
	for cursor := range len(code) + 1 {
		if _, err := assist.Complete(n, code, cursor); err != nil {
			t.Errorf("completing at %d: %v", cursor, err)
		}
		if _, err := assist.Inspect(n, code, cursor); err != nil {
			t.Errorf("inspecting at %d: %v", cursor, err)
		}
	}
}

func TestOtherUndefinedNamesSayNothingOfGo(t *testing.T) {
	n := newNotebook(t)
	for _, code := range []string{"math.Sqr(2)", "mat.Unheard", "metro.Unheard", "type T struct{}; T{}.Unheard", "type T struct{}; T{Unheard: 1}", "Unheard.X"} {
		if err := n.run(t.Context(), code); err == nil || strings.Contains(err.Error(), "Go 1.") {
			t.Errorf("%s: %v", code, err)
		}
	}
}
