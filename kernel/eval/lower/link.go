package lower

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/mistake"
)

// A callee is a function or a concrete method.
type callee struct {
	call  machine.Callable
	cell  *machine.Func // if it has source
	plain reflect.Value // if it is compiled, and may be called without the bridge
}

// hasSource reports whether the notebook supplies fn.
func hasSource(fn *ssa.Function) bool {
	return fn.Blocks != nil || fn.Object().Pkg().Path() == CellPath
}

func (p *Program) function(fn *ssa.Function) callee {
	if hasSource(fn) {
		f := p.Linker.Function(fn)
		if isWrapper(p.current) { // It is a method value or a method expression.
			f = p.Linker.Value(fn)
		}
		return callee{call: f.Call, cell: f}
	}
	obj, signature := fn.Object(), fn.Signature
	var target bridge.Target
	if receiver := signature.Recv(); receiver != nil {
		target = p.Bridge.Method(p.host(receiver.Type()), obj.Name())
		params := slices.AppendSeq([]*types.Var{receiver}, signature.Params().Variables())
		signature = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), signature.Results(), signature.Variadic())
	} else {
		name, binding := obj.Pkg().Path()+"."+obj.Name(), p.Library.Value(obj)
		if reason := bridge.Refusal(name); reason != "" {
			p.refuse("%s: %s", name, reason)
		}
		if arguments := fn.TypeArgs(); len(arguments) > 0 {
			binding = p.Library.Instance(obj, p.host(arguments[0].Underlying()))
		}
		target = p.Bridge.Func(name, binding)
	}
	p.compiled(target.Func, p.host(signature), fn.String())
	if watched := mistake.Watch(obj.Pkg().Path(), target.Func.Type(), target.Call); watched != nil {
		return callee{call: watched}
	}
	if target.Plain {
		return callee{call: target.Call, plain: target.Func}
	}
	return callee{call: target.Call}
}

// compiled checks that a binding exists and can be used as the given type.
func (p *Program) compiled(v reflect.Value, host reflect.Type, name string) reflect.Value {
	if !v.IsValid() || !machine.SameLayout(v.Type(), host) {
		p.refuse("%s", name)
	}
	return machine.Fit(v, host)
}
