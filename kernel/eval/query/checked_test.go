package query

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ast/astutil"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/lower/ir"
)

const program = `package main
type Base struct{ id int }
func (*Base) reset() {}
type T struct { Base; X float64 }
func f(t T) {
	before := 1
	{ closed := 2; _ = closed }
	for i := range before { _, _ = i, t.X }
	after := 3; _ = after
}`

func TestQueries(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", program, 0)
	if err != nil {
		t.Fatal(err)
	}
	c := &Checked{Info: library.NewInfo(), Decls: file.Decls}
	if c.Package, err = new(types.Config).Check(ir.CellPath, fset, []*ast.File{file}, c.Info); err != nil {
		t.Fatal(err)
	}
	pos := file.FileStart + token.Pos(strings.Index(program, "t.X"))
	path := c.Enclosing(pos)
	if want, _ := astutil.PathEnclosingInterval(file, pos, pos+1); !slices.Equal(path, want[:len(want)-1]) {
		t.Fatalf("the path is %v, want %v without its file", path, want)
	}
	for want, objects := range map[string][]types.Object{
		"i before t":      c.Locals(path, pos),
		"reset Base id X": c.Members(path[0].(*ast.Ident)),
		"Base T":          Exported(c.Package),
	} {
		var got []string
		for _, obj := range objects {
			got = append(got, obj.Name())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("found %v, want %s", got, want)
		}
	}
	if got := TypeString(types.NewSlice(c.Package.Scope().Lookup("T").Type())); got != "[]T" {
		t.Errorf("a cell's type is written as %s", got)
	}
}
