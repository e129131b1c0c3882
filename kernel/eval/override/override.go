// Package override turns the text of a parameter, such as kT=0.5 on a command line,
// into Go that sets it.
//
// The text is read as a value of the parameter's type, and that value is written
// again as a literal. So the text itself is never run.
package override

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/query"
)

// Code returns Go that gives a new value to a variable or a constant which the
// labelled cell has declared. It changes nothing.
func Code(s *eval.Session, label, name, text string) (code string, err error) {
	if fault := s.View(func(v eval.View) { code, err = assignment(v, label, name, text) }); fault != nil {
		return "", fault
	}
	return code, err
}

func assignment(v eval.View, label, name, text string) (string, error) {
	offered := slices.DeleteFunc(v.Names(), func(name string) bool {
		d, _ := v.Lookup(name)
		return d.Site.Source.Label != label || d.Keyword != token.VAR && d.Keyword != token.CONST
	})
	if len(offered) == 0 {
		return "", fmt.Errorf("there is no parameter %q: the cell declares no variable or constant; add one, as in kT := 0.3", name)
	}
	if !slices.Contains(offered, name) {
		return "", fmt.Errorf("there is no parameter %q: the cell declares %s", name, strings.Join(offered, ", "))
	}
	obj := v.Resolve(name)[0].Object
	if obj == nil {
		return "", fmt.Errorf("the parameter %s no longer compiles after a redefinition, so it has no type", name)
	}
	value, err := literal(obj.Type(), text)
	if err != nil {
		return "", fmt.Errorf("the parameter %s has the type %s: %w", name, query.TypeString(obj.Type()), err)
	}
	if _, isVariable := obj.(*types.Var); isVariable {
		return name + " = " + value, nil
	}
	if basic, ok := obj.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		return "const " + name + " = " + value, nil
	}
	return "const " + name + " " + query.TypeString(obj.Type()) + " = " + value, nil
}
