package ops

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/machine"
)

// comparison covers == and != on everything but numbers, strings and booleans.
func (b *Builder) comparison(i *ssa.BinOp) Step {
	equal := i.Op == token.EQL
	for _, pair := range [][2]ssa.Value{{i.X, i.Y}, {i.Y, i.X}} {
		if c, ok := pair[1].(*ssa.Const); ok && c.IsNil() {
			return Expression(func(args values) reflect.Value { return reflect.ValueOf(args[0].IsNil() == equal) }, pair[0])
		}
	}
	t := b.Describe(i.X.Type())
	return Expression(func(args values) reflect.Value {
		return reflect.ValueOf(dyn.Equal(t.Hold(args[0]), t.Hold(args[1])) == equal)
	}, i.X, i.Y)
}

func (b *Builder) changeType(i *ssa.ChangeType) Step {
	if types.IsInterface(i.Type()) {
		return b.toInterface(i.X, i.Type())
	}
	return Expression(func(args values) reflect.Value { return args[0] }, i.X)
}

func (b *Builder) convert(i *ssa.Convert) Step {
	from, to := b.HostOf(i.X), b.HostOf(i)
	if from.Kind() == reflect.UnsafePointer || to.Kind() == reflect.UnsafePointer {
		erase.Refuse("unsafe.Pointer")
	}
	if erase.IsInteger(to) && !erase.IsInteger(from) {
		convert := reflect.ValueOf(Converter(from.Kind(), to.Kind()))
		return Expression(func(args values) reflect.Value { return machine.Invoke(convert, args)[0] }, i.X)
	}
	return Expression(func(args values) reflect.Value {
		// reflect would go through float64, and so round twice.
		switch x := args[0]; {
		case to.Kind() == reflect.Float32 && x.CanInt():
			return reflect.ValueOf(float32(x.Int()))
		case to.Kind() == reflect.Float32 && x.CanUint():
			return reflect.ValueOf(float32(x.Uint()))
		case to.Kind() == reflect.Slice && to.Elem().Kind() == reflect.Uint8:
			return reflect.ValueOf([]byte(x.String()))
		case to.Kind() == reflect.Slice:
			return reflect.ValueOf([]rune(x.String()))
		}
		return args[0].Convert(to)
	}, i.X)
}

func (b *Builder) toInterface(x ssa.Value, to types.Type) Step {
	from, iface, universe := b.Describe(x.Type()), dyn.Of(b.Host(to)), b.Universe
	return Expression(func(args values) reflect.Value { return universe.Convert(from.Hold(args[0]).Any(), iface) }, x)
}

func (b *Builder) typeAssert(i *ssa.TypeAssert) Step {
	from, want, commaOk, universe := b.Describe(i.X.Type()), b.Describe(i.AssertedType), i.CommaOk, b.Universe
	return newStep(func(_ *machine.Frame, args values) values {
		x := args[0].Interface()
		v, ok := universe.Assert(x, want)
		if commaOk {
			return values{v, reflect.ValueOf(ok)}
		}
		if !ok {
			panic(dyn.AssertionError(x, from, want))
		}
		return values{v}
	}, i.X)
}
