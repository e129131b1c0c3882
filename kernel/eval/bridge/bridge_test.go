package bridge

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/footprint"
	"metrolab/kernel/eval/machine"
)

type console struct{ strings.Builder }

func (c *console) Stdout() io.Writer                        { return c }
func (c *console) Stderr() io.Writer                        { return c }
func (c *console) ReadLine(context.Context) (string, error) { return "", io.EOF }

func TestExtensions(t *testing.T) {
	m := &machine.Machine{Describe: func(x any) string { return fmt.Sprint(x) }}
	u, out := &dyn.Universe{Machine: m}, new(console)
	b := New(u, out, Extension{
		Replace:   func(b *Bridge, t Table) { t["p.Greet"] = func(any) { fmt.Fprint(b.Stdout(), "hello") } },
		Estimates: footprint.Index{"p.Huge": func(footprint.Call) float64 { return 1e18 }},
		BoxSafe:   []string{"p.Store"},
	})
	kelvin := u.Intern("Kelvin", "main.Kelvin", reflect.TypeFor[float64](), true, func() dyn.Parts { return dyn.Parts{Named: true} })
	box := dyn.Value{T: kelvin, V: reflect.ValueOf(1.5)}.Any()

	for _, c := range []struct {
		name     string
		argument any
		called   bool
		failure  string
	}{
		{"p.Greet", box, false, ""},
		{"p.Huge", 1, false, "out of memory"},
		{"p.Store", box, true, ""},
		{"p.Inspect", 1, true, ""},
		{"p.Inspect", []any{box}, false, "passing a value of type main.Kelvin"},
	} {
		called, failure := false, ""
		target := b.Func(c.name, reflect.ValueOf(func(any) { called = true }))
		if p := m.Execute(t.Context(), func(th *machine.Thread) { target.Call(th, []reflect.Value{reflect.ValueOf(&c.argument).Elem()}) }); p != nil {
			failure = p.Message
		}
		if called != c.called || (failure == "") != (c.failure == "") || !strings.Contains(failure, c.failure) {
			t.Errorf("%s is called: %t, and fails with %q; want %t, %q", c.name, called, failure, c.called, c.failure)
		}
	}
	if out.String() != "hello" {
		t.Errorf("the replacement printed %q", out.String())
	}
}
