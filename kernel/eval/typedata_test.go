package eval_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/gcexportdata"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/library"
	"metrolab/kernel/symbols"
)

// oldRelease is a package as stored type data has it. The declarations below are
// what the running program has in its place.
const oldRelease = `package shifted
const Version = "old"
type Span struct {
	From, To int
	Gone     int
	Changed  int
	state    int
}
func (s Span) String() string
type Pair struct{ A, B int }
type Handle struct{ id int }
type Count int32
func Describe(Span) string
func Scale(x int) int
var Limit int`

type (
	Span struct {
		Added   []byte
		state   [3]string
		To      int
		Changed float64
		From    int
	}
	Pair   struct{ B, A int }
	Handle struct{ ids []int }
	Count  float32
)

func (s Span) String() string { return fmt.Sprint(s.From, "..", s.To, len(s.state), len(Handle{}.ids)) }

func staleCatalog(t *testing.T) library.Catalog {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", oldRelease, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{IgnoreFuncBodies: true}).Check("shifted", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, fset, pkg); err != nil {
		t.Fatal(err)
	}
	bindings := library.Symbols{
		"Version": "new", "Span": (*Span)(nil), "Pair": (*Pair)(nil), "Handle": (*Handle)(nil), "Count": (*Count)(nil),
		"Describe": Span.String, "Scale": func(x, y int) int { return x * y }, "Limit": new(uint),
	}
	return library.Catalog{
		Packages: map[string]func() library.Symbols{"shifted": func() library.Symbols { return bindings }},
		Types:    fstest.MapFS{"shifted" + library.TypesExt: {Data: data.Bytes()}},
		Adapters: symbols.Catalog().Adapters,
	}
}

func TestTheRunningProgramOverrulesTheTypeData(t *testing.T) {
	const start = "import \"shifted\"\ntype Mine shifted.Span\ntype Outer struct{ n int; shifted.Span; m int }\ns := shifted.Span{From: 1, To: 2}\n"
	shows := map[string]string{
		"shifted.Describe(s)":                                                     "1..2 3 0",
		"p := &s.From; *p = 5; s.To++; s.String()":                                "5..3 3 0",
		"func() shifted.Span { return s }().From":                                 "1",
		"o := Outer{7, s, 8}; o.From += o.m; o.String()":                          "9..2 3 0",
		"m := Mine(s); m.To = 4; shifted.Describe(shifted.Span(m))":               "1..4 3 0",
		"m := Mine{From: 6}; (*shifted.Span)(&m).String()":                        "6..0 3 0",
		"s.Changed = 0.5; s.Added = []byte{1}; s.Changed * float64(len(s.Added))": "0.5",
		"shifted.Pair{1, 2}.A":                                                    "2",
		"shifted.Pair{A: 1} == shifted.Pair(struct{ B, A int }{0, 1})":            "true",
		"shifted.Version": "new",
	}
	fails := map[string]string{
		"s.Gone":                               "s.Gone undefined",
		"shifted.Pair(struct{ A, B int }{})":   "cannot convert",
		"shifted.Handle{} == shifted.Handle{}": "cannot be compared",
		"var c shifted.Count; c++":             "unsupported in a cell: the type shifted.Count",
		"shifted.Scale(1)":                     "unsupported in a cell: shifted.Scale",
		"shifted.Limit":                        "unsupported in a cell: shifted.Limit",
	}
	for _, code := range slices.Concat(slices.Sorted(maps.Keys(shows)), slices.Sorted(maps.Keys(fails))) {
		onBothPaths(t, code, func(t *testing.T, n *notebook) {
			policy := n.Policy
			n.Session = eval.NewSession(staleCatalog(t), n)
			n.Policy = policy
			err := n.run(t.Context(), start+code)
			if got := strings.Trim(n.shown.take(), "\"\n"); got != shows[code] {
				t.Errorf("shows %q, want %q", got, shows[code])
			}
			if (err != nil) != (fails[code] != "") || err != nil && !strings.Contains(err.Error(), fails[code]) {
				t.Errorf("the error is %v, want %q", err, fails[code])
			}
		})
	}
}
