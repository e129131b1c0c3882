package lower

import (
	"go/constant"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

func (p *Program) call(c *ssa.CallCommon) step {
	withValue := append([]ssa.Value{c.Value}, c.Args...)
	if c.IsInvoke() {
		method, universe := p.invoked(c), p.Universe
		return newStep(func(fr *machine.Frame, args values) values {
			return universe.Call(fr.Thread, dyn.Unbox(args[0].Interface()), method, args[1:])
		}, withValue...)
	}
	switch callee := c.Value.(type) {
	case *ssa.Builtin:
		return p.builtin(callee.Name(), c.Args)
	case *ssa.Function:
		call := p.function(callee).call
		return newStep(func(fr *machine.Frame, args values) values { return call(fr.Thread, args) }, c.Args...)
	}
	return newStep(func(fr *machine.Frame, args values) values {
		out := machine.Invoke(args[0], args[1:])
		fr.Thread.Poll()
		return out
	}, withValue...)
}

// invoked returns the method that a call through an interface expects.
func (p *Program) invoked(c *ssa.CallCommon) dyn.Signature {
	if !c.Method.Exported() && c.Method.Pkg().Path() != CellPath {
		p.refuse("the method %s", c.Method.FullName())
	}
	return dyn.Signature{Name: c.Method.Name(), Type: p.describe(withoutReceiver(c.Signature()))}
}

func (p *Program) makeClosure(i *ssa.MakeClosure) step {
	host, f := p.hostOf(i), p.function(i.Fn.(*ssa.Function)).cell
	fn := i.Fn.(*ssa.Function)
	if !isWrapper(fn) || !types.IsInterface(i.Bindings[0].Type()) {
		return pure(func(args values) reflect.Value { return f.NewClosure(host, slices.Clone(args)) }, i.Bindings...)
	}
	// A method of an interface keeps its body too, though only the value says which it is.
	signature := dyn.Signature{Name: fn.Object().Name(), Type: p.describe(withoutReceiver(fn.Signature))}
	return pure(func(args values) reflect.Value {
		f, x := f, args[0].Interface()
		if held := dyn.Unbox(x).V; held.Kind() != reflect.Pointer || !held.IsNil() {
			if method, receiver := dyn.Direct(x, signature); method != nil {
				f = f.KeepingMethod(method, receiver)
			}
		}
		return f.NewClosure(host, slices.Clone(args))
	}, i.Bindings...)
}

// postponed returns a copy of the operands of a go or defer statement. A method
// of a nil interface fails at the statement, not when it would be called.
func postponed(args values, invoke bool) values {
	if invoke && args[0].IsNil() {
		panic(machine.ErrNil)
	}
	return slices.Clone(args)
}

func (p *Program) goStep(i *ssa.Go) step {
	call, invoke := p.dropping(i.Common()), i.Common().IsInvoke()
	op := call.op
	return effect(func(fr *machine.Frame, args values) {
		args = postponed(args, invoke)
		fr.Thread.Go(func(t *machine.Thread) { op(&machine.Frame{Thread: t}, args) })
	}, call.operands...)
}

func (p *Program) deferStep(i *ssa.Defer) step {
	call, invoke := p.dropping(i.Common()), i.Common().IsInvoke()
	op, n := call.op, len(call.operands)
	callee := i.Common().StaticCallee()
	direct := callee == nil || hasSource(callee)
	if i.DeferStack != nil { // In the body of a range over a function, defer belongs to the function around it.
		call.operands = append(slices.Clip(call.operands), i.DeferStack)
	}
	return effect(func(fr *machine.Frame, args values) {
		if len(args) > n {
			fr = (*machine.Frame)(args[n].UnsafePointer())
		}
		args, site := postponed(args[:n], invoke), fr.Site
		fr.Defer(func(*machine.Thread) {
			reached := fr.Site
			fr.Site = site
			op(fr, args)
			fr.Site = reached
		}, direct)
	}, call.operands...)
}

// rangeFuncErrors maps the panics that go/ssa makes up to those of Go.
var rangeFuncErrors = map[string]string{
	"yield function called after range loop exit": "range function continued iteration after function for loop body returned false",
	"iterator call did not preserve panic":        "range function recovered a loop body panic and did not resume panicking",
}

func (p *Program) panicStep(i *ssa.Panic) step {
	if boxed, ok := i.X.(*ssa.MakeInterface); ok && !i.Pos().IsValid() {
		if c, ok := boxed.X.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String {
			if text, ok := rangeFuncErrors[constant.StringVal(c.Value)]; ok {
				return effect(func(*machine.Frame, values) { panic(machine.Errorf("%s", text)) })
			}
		}
	}
	return effect(func(_ *machine.Frame, args values) { machine.Raise(args[0].Interface()) }, i.X)
}
