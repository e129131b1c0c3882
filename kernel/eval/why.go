package eval

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/eval/machine"
	"metrolab/metro/realfunc"
)

// Private returns a quick copy of a cell's function for the use of one
// goroutine, if the function has no side effects. See [machine.Private].
func Private(f realfunc.Func) (private realfunc.Func, ok bool) { return machine.Private(f) }

// Why says where a function runs, whether it has side effects, and what in its loops is dear.
// It must be called on the goroutine of a cell.
func Why(function any) (string, error) {
	v, t := dyn.Unbox(function), machine.Current()
	if v.T == nil || v.T.Kind() != reflect.Func || v.V.IsNil() {
		return "", fmt.Errorf("%s is not a function; name one, such as U or T.Method", format.Brief(function))
	}
	closure := t.Identify(v.V)
	if closure == nil || closure.Func == nil {
		return "It is compiled Go.", nil
	}
	code := closure.Func.Code(t)
	if code.Forwards != nil {
		closure = &machine.Closure{Func: code.Forwards}
		code = closure.Func.Code(t)
	}
	if code.Routine == nil {
		return "It runs in yaegi, because " + code.Interpreted + ".", nil
	}
	lines := []string{"It runs as machine code.", "It may have side effects, so it is called from one goroutine."}
	if !code.Routine.IsHot() {
		lines[0] = fmt.Sprintf("It runs in yaegi so far, and as machine code after %d calls or where a loop calls it.", machine.HotCalls)
	}
	if t.IsPure(closure) {
		lines[1] = "It has no side effects, so chains can share it between cores."
	}
	version := code.Routine.Describe(t, closure)
	for _, note := range version.Notes {
		at := version.Places[note.Place]
		for at.Site == nil && at.Caller != 0 {
			at = version.Places[at.Caller]
		}
		if at.Site == nil {
			continue
		}
		if line := fmt.Sprintf("In %s, a loop %s.", place(*at.Site), note.Text); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n"), nil
}
