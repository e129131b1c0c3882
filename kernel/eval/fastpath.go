package eval

import (
	"fmt"
	"reflect"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/eval/machine"
	"metrolab/metro/realfunc"
)

// Private returns a quick copy of a cell's function for the use of one
// goroutine, if the function has no side effects. See [machine.Private].
func Private(f realfunc.Func) (private realfunc.Func, ok bool) { return machine.Private(f) }

// Why says in a sentence how a function runs, and why if it is left to yaegi.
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
	switch {
	case code.Routine == nil:
		return "It is left to yaegi, because " + code.Interpreted + ".", nil
	case t.IsPure(closure):
		return "It runs on the fast path. It has no side effects, so chains can share it between cores.", nil
	}
	return "It runs on the fast path. It may have side effects, so it is called from one goroutine.", nil
}
