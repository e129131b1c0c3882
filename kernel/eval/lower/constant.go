package lower

import (
	"go/constant"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// constant returns the value of v if it is known before the function runs.
func (p *Program) constant(v ssa.Value) (reflect.Value, bool) {
	switch v := v.(type) {
	case *ssa.Const:
		return p.literal(v), true
	case *ssa.Global:
		if v.Pkg.Pkg.Path() == CellPath {
			return machine.Fit(p.Linker.Variable(v), p.host(v.Type())), true
		}
		return p.compiled(p.Library.Value(v.Object()), p.host(v.Type()), v.String()), true
	case *ssa.Function:
		return p.Universe.Machine.FuncValue(p.host(v.Signature), p.function(v), nil), true
	}
	return reflect.Value{}, false
}

func (p *Program) literal(c *ssa.Const) reflect.Value {
	v := reflect.New(p.host(c.Type())).Elem()
	switch {
	case c.Value == nil:
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(rounded(c.Value, v.Type().Bits()))
	case v.CanComplex():
		bits := v.Type().Bits() / 2
		v.SetComplex(complex(rounded(constant.Real(c.Value), bits), rounded(constant.Imag(c.Value), bits)))
	case v.Kind() == reflect.String:
		v.SetString(constant.StringVal(c.Value))
	default:
		v.SetBool(constant.BoolVal(c.Value))
	}
	return v
}

// rounded rounds an exact constant once. No constant is a negative zero.
func rounded(c constant.Value, bits int) float64 {
	x, _ := constant.Float64Val(constant.ToFloat(c))
	if bits == 32 {
		single, _ := constant.Float32Val(constant.ToFloat(c))
		x = float64(single)
	}
	if x == 0 {
		return 0
	}
	return x
}

// compiled checks that a binding exists and can be used as the given type.
func (p *Program) compiled(v reflect.Value, host reflect.Type, name string) reflect.Value {
	if !v.IsValid() || !machine.SameLayout(v.Type(), host) {
		p.refuse("%s", name)
	}
	return machine.Fit(v, host)
}

// function links a function or a concrete method.
func (p *Program) function(fn *ssa.Function) machine.Callable {
	obj := fn.Object()
	if fn.Blocks != nil || obj.Pkg().Path() == CellPath {
		return p.Linker.Function(fn)
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		host := p.host(receiver.Type())
		method, ok := host.MethodByName(obj.Name())
		params := []*types.Var{receiver}
		for v := range fn.Signature.Params().Variables() {
			params = append(params, v)
		}
		if !ok {
			p.refuse("%s", fn)
		}
		signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), fn.Signature.Results(), fn.Signature.Variadic())
		p.compiled(method.Func, p.host(signature), fn.String())
		return p.Bridge.Method(host, obj.Name())
	}
	name := obj.Pkg().Path() + "." + obj.Name()
	if reason := p.Bridge.Refusal(name); reason != "" {
		p.refuse("%s: %s", name, reason)
	}
	binding := p.Bridge.Replacement(name)
	if arguments := fn.TypeArgs(); len(arguments) > 0 {
		binding = p.Library.Instance(obj, p.host(arguments[0].Underlying()))
	} else if !binding.IsValid() {
		binding = p.Library.Value(obj)
	}
	p.compiled(binding, p.host(fn.Signature), fn.String())
	return p.Bridge.Func(name, binding)
}
