package ops

import (
	"go/constant"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// Constant returns the value of v if it is known before the function runs.
func (b *Builder) Constant(v ssa.Value) (reflect.Value, bool) {
	switch v := v.(type) {
	case *ssa.Const:
		return b.Literal(v), true
	case *ssa.Global:
		return b.Address(v), true
	case *ssa.Function:
		switch target, host := b.Callee(v), b.Host(v.Signature); {
		case target.Func != nil:
			return b.Linker.Value(v).NewClosure(host, nil), true
		case target.IsPlain():
			return machine.Fit(target.Target.Func, host), true
		default:
			return b.Universe.Machine.FuncValue(host, target.Call), true
		}
	}
	return reflect.Value{}, false
}

// Literal returns a constant as a value of its host type.
func (b *Builder) Literal(c *ssa.Const) reflect.Value {
	v := reflect.New(b.Host(c.Type())).Elem()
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
