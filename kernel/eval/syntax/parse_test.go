package syntax

import (
	"errors"
	"go/ast"
	"maps"
	"slices"
	"strings"
	"testing"

	"metrolab/kernel/eval/machine"
)

func parse(t *testing.T, text string) *Cell {
	t.Helper()
	c, err := Parse(3, &machine.Source{Label: "cell 3", Text: text})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return c
}

func TestParseSortsAMixture(t *testing.T) {
	const text = "x := 1\nimport \"os\"\nfunc f() {}\ntype T int\nvar y, _ = func() {}, 2\nfunc (T) m() {}\nconst k = 1\nx + k"
	c := parse(t, text)
	if len(c.Imports) != 1 || len(c.Funcs) != 2 || len(c.TypesAndConsts) != 2 || len(c.Statements) != 3 {
		t.Fatalf("parsed as %+v", c)
	}
	for want, n := range map[string]ast.Node{
		`"os"`: c.Imports[0], "func (T) m() {}": c.Funcs[1], "const k = 1": c.TypesAndConsts[1], "x + k": c.LastExpression(),
	} {
		if from := strings.Index(text, want); n.Pos() != c.Pos(from) || c.Site(n.End()).Offset != from+len(want) || CellNumber(n.Pos()) != 3 {
			t.Errorf("%s is at %d to %d of cell %d", want, c.Site(n.Pos()).Offset, c.Site(n.End()).Offset, CellNumber(n.Pos()))
		}
	}
	if got := c.VariableNames(); !maps.Equal(got, map[string]bool{"x": true, "y": true}) {
		t.Errorf("the variables are %v", got)
	}
}

func TestVariablesAfterAMarkerAreLocal(t *testing.T) {
	c := parse(t, "x := 1\n%%\ny := 7 % 2\ny")
	if c.VariableNames()["y"] || c.LastExpression() == nil {
		t.Errorf("the variables are %v, and the last expression %v", c.VariableNames(), c.LastExpression())
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]struct {
		offset     int
		unfinished bool
	}{
		"x := := 1": {5, false}, "f())": {3, false}, "%% now": {0, false},
		"if x {": {6, true}, "x := 1 +": {8, true}, "s := `a": {5, true},
	} {
		_, err := Parse(1, &machine.Source{Text: text})
		if e, ok := errors.AsType[*Error](err); !ok || e.Site.Offset != want.offset || e.Unfinished != want.unfinished {
			t.Errorf("%q gives %#v, want %+v", text, err, want)
		}
		if complete, err := IsComplete(text); complete || (err == nil) != want.unfinished {
			t.Errorf("IsComplete(%q) = %t, %v", text, complete, err)
		}
	}
}

func TestDepth(t *testing.T) {
	for text, want := range map[string]int{"": 0, "f(a[": 2, "f(a[0], func() {": 2, `f("(" /* { */`: 1, "f())": 0} {
		if got := Depth(text); got != want {
			t.Errorf("Depth(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestIdentifiersLeaveOutSelectorsAndParameters(t *testing.T) {
	got := Identifiers(parse(t, "a.b(func(p T) {}, a)").Statements...)
	if !slices.Equal(got, []string{"T", "a"}) {
		t.Errorf("found %v", got)
	}
}
