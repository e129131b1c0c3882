package lower

import (
	"go/constant"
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
			return machine.Fit(p.Linker.Variable(v, p.host(pointee(v.Type()))), p.host(v.Type())), true
		}
		return p.compiled(p.Library.Value(v.Object()), p.host(v.Type()), v.String()), true
	case *ssa.Function:
		switch target, host := p.function(v), p.host(v.Signature); {
		case target.cell != nil:
			return p.Linker.Value(v).NewClosure(host, nil), true
		case target.plain.IsValid():
			return machine.Fit(target.plain, host), true
		default:
			return p.Universe.Machine.FuncValue(host, target.call), true
		}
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
