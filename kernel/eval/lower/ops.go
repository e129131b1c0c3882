package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

type values = []reflect.Value

// An Op carries out one instruction on the values of its operands. Its results
// have the layout of the instruction's, but may need [machine.Fit].
type Op func(fr *machine.Frame, args values) values

// A step is an Op with its operands.
type step struct {
	op       Op
	operands []ssa.Value
}

func newStep(op Op, operands ...ssa.Value) step { return step{op, operands} }

// pure makes a step with one result that needs no frame.
func pure(f func(args values) reflect.Value, operands ...ssa.Value) step {
	return step{func(_ *machine.Frame, args values) values { return values{f(args)} }, operands}
}

// effect makes a step with no result.
func effect(f func(fr *machine.Frame, args values), operands ...ssa.Value) step {
	return step{func(fr *machine.Frame, args values) values { f(fr, args); return nil }, operands}
}

// results returns the host types of what an instruction yields.
func (p *Program) results(instr ssa.Instruction) (hosts []reflect.Type) {
	v, ok := instr.(ssa.Value)
	if !ok {
		return nil
	}
	if tuple, ok := v.Type().(*types.Tuple); ok {
		for part := range tuple.Variables() {
			hosts = append(hosts, p.host(part.Type()))
		}
		return hosts
	}
	return []reflect.Type{p.hostOf(v)}
}

// hostOf returns the host type of a value that is not a tuple.
func (p *Program) hostOf(v ssa.Value) reflect.Type {
	if _, ok := v.(*ssa.Range); ok {
		return reflect.TypeFor[*iterator]()
	}
	return p.host(v.Type())
}

// plan returns the step for any instruction that does not branch.
func (p *Program) plan(instr ssa.Instruction) step {
	switch i := instr.(type) {
	case *ssa.Alloc:
		return p.alloc(i)
	case *ssa.UnOp:
		if i.Op == token.ARROW {
			return p.receive(i)
		}
		return p.load(i)
	case *ssa.Store:
		return p.store(i)
	case *ssa.FieldAddr:
		return p.fieldAddr(i)
	case *ssa.Field:
		return p.field(i)
	case *ssa.IndexAddr:
		return p.indexAddr(i)
	case *ssa.Index:
		return p.index(i)
	case *ssa.Slice:
		return p.slice(i)
	case *ssa.MakeSlice:
		return p.makeSlice(i.Type(), i.Len, i.Cap)
	case *ssa.SliceToArrayPointer:
		return p.sliceToArray(i)
	case *ssa.BinOp:
		return p.comparison(i)
	case *ssa.ChangeType:
		return p.changeType(i)
	case *ssa.Convert:
		return p.convert(i)
	case *ssa.MakeInterface:
		return p.toInterface(i.X, i.Type())
	case *ssa.ChangeInterface:
		return p.toInterface(i.X, i.Type())
	case *ssa.TypeAssert:
		return p.typeAssert(i)
	case *ssa.MakeMap:
		return p.makeMap(i)
	case *ssa.Lookup:
		return p.lookup(i)
	case *ssa.MapUpdate:
		return p.mapUpdate(i)
	case *ssa.Range:
		return pure(func(args values) reflect.Value { return reflect.ValueOf(newIterator(args[0])) }, i.X)
	case *ssa.Next:
		return p.next(i)
	case *ssa.MakeChan:
		return p.makeChan(i)
	case *ssa.Send:
		return effect(func(fr *machine.Frame, args values) { fr.Thread.Send(args[0], args[1]) }, i.Chan, i.X)
	case *ssa.Select:
		return p.selectStep(i)
	case *ssa.MakeClosure:
		return p.makeClosure(i)
	case *ssa.Call:
		if p.dropsError(i) {
			return p.dropping(i.Common())
		}
		return p.call(i.Common())
	case *ssa.Go:
		return p.goStep(i)
	case *ssa.Defer:
		return p.deferStep(i)
	case *ssa.RunDefers:
		return effect(func(fr *machine.Frame, _ values) { fr.RunDefers() })
	case *ssa.Panic:
		return p.panicStep(i)
	}
	p.refuse("the operation %s", instr)
	return step{}
}

// comparison covers == and != on everything but numbers, strings and booleans.
func (p *Program) comparison(i *ssa.BinOp) step {
	equal := i.Op == token.EQL
	for _, pair := range [][2]ssa.Value{{i.X, i.Y}, {i.Y, i.X}} {
		if c, ok := pair[1].(*ssa.Const); ok && c.IsNil() {
			return pure(func(args values) reflect.Value { return reflect.ValueOf(args[0].IsNil() == equal) }, pair[0])
		}
	}
	t := p.describe(i.X.Type())
	return pure(func(args values) reflect.Value {
		return reflect.ValueOf(dyn.Equal(t.Hold(args[0]), t.Hold(args[1])) == equal)
	}, i.X, i.Y)
}

func (p *Program) changeType(i *ssa.ChangeType) step {
	if types.IsInterface(i.Type()) {
		return p.toInterface(i.X, i.Type())
	}
	return pure(func(args values) reflect.Value { return args[0] }, i.X)
}

func (p *Program) convert(i *ssa.Convert) step {
	from, to := p.hostOf(i.X), p.hostOf(i)
	if from.Kind() == reflect.UnsafePointer || to.Kind() == reflect.UnsafePointer {
		p.refuse("unsafe.Pointer")
	}
	return pure(func(args values) reflect.Value {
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

func (p *Program) toInterface(x ssa.Value, to types.Type) step {
	from, iface, universe := p.describe(x.Type()), dyn.Of(p.host(to)), p.Universe
	return pure(func(args values) reflect.Value { return universe.Convert(from.Hold(args[0]).Any(), iface) }, x)
}

func (p *Program) typeAssert(i *ssa.TypeAssert) step {
	from, want, commaOk, universe := p.describe(i.X.Type()), p.describe(i.AssertedType), i.CommaOk, p.Universe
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
