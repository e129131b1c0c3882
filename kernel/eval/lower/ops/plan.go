package ops

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

type values = []reflect.Value

// An Op carries out one instruction on the values of its operands. Its results
// have the layout of the instruction's, but may need [machine.Fit]. It may overwrite the
// list of its arguments, and return its results in that.
type Op func(fr *machine.Frame, args values) values

// A Step is an Op with the operands whose values it takes.
type Step struct {
	Op       Op
	Operands []ssa.Value
}

func newStep(op Op, operands ...ssa.Value) Step { return Step{op, operands} }

// Expression makes a step with one result that needs no frame.
func Expression(f func(args values) reflect.Value, operands ...ssa.Value) Step {
	return Step{func(_ *machine.Frame, args values) values { return append(args[:0], f(args)) }, operands}
}

// Statement makes a step with no result.
func Statement(f func(fr *machine.Frame, args values), operands ...ssa.Value) Step {
	return Step{func(fr *machine.Frame, args values) values { f(fr, args); return nil }, operands}
}

// Retains reports whether the Op of an instruction keeps its arguments after it has
// returned, so that it must be given copies.
func Retains(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.Defer, *ssa.MakeClosure, *ssa.Go, *ssa.Range:
		return true
	}
	return false
}

// UsesDefers reports whether an instruction defers, runs deferred calls or recovers. A
// function that has one must be called through [machine.Func.Call].
func UsesDefers(instr ssa.Instruction) bool {
	switch i := instr.(type) {
	case *ssa.Defer, *ssa.RunDefers:
		return true
	case *ssa.Call:
		name := ir.BuiltinName(i)
		return name == "recover" || name == "ssa:deferstack"
	}
	return false
}

// Plan returns the step for any instruction that is not left to the back end.
func (b *Builder) Plan(instr ssa.Instruction) Step {
	switch i := instr.(type) {
	case *ssa.Alloc:
		return b.alloc(i)
	case *ssa.UnOp:
		if i.Op == token.ARROW {
			return b.receive(i)
		}
		return b.load(i)
	case *ssa.Store:
		return b.store(i)
	case *ssa.FieldAddr:
		return b.fieldAddr(i)
	case *ssa.Field:
		return b.field(i)
	case *ssa.IndexAddr:
		return b.indexAddr(i)
	case *ssa.Index:
		return b.index(i)
	case *ssa.Slice:
		return b.slice(i)
	case *ssa.MakeSlice:
		return b.makeSlice(i.Type(), i.Len, i.Cap)
	case *ssa.SliceToArrayPointer:
		return b.sliceToArray(i)
	case *ssa.BinOp:
		return b.comparison(i)
	case *ssa.ChangeType:
		return b.changeType(i)
	case *ssa.Convert:
		return b.convert(i)
	case *ssa.MakeInterface:
		return b.toInterface(i.X, i.Type())
	case *ssa.ChangeInterface:
		return b.toInterface(i.X, i.Type())
	case *ssa.TypeAssert:
		return b.typeAssert(i)
	case *ssa.MakeMap:
		return b.makeMap(i)
	case *ssa.Lookup:
		return b.lookup(i)
	case *ssa.MapUpdate:
		return b.mapUpdate(i)
	case *ssa.Range:
		return Expression(func(args values) reflect.Value { return reflect.ValueOf(newIterator(args[0])) }, i.X)
	case *ssa.Next:
		return b.next(i)
	case *ssa.MakeChan:
		return b.makeChan(i)
	case *ssa.Send:
		return Statement(func(fr *machine.Frame, args values) { fr.Thread.Send(args[0], args[1]) }, i.Chan, i.X)
	case *ssa.Select:
		return b.selectStep(i)
	case *ssa.MakeClosure:
		return b.makeClosure(i)
	case *ssa.Call:
		if b.DropsError(i) {
			return b.dropping(i.Common())
		}
		return b.call(i.Common())
	case *ssa.Go:
		return b.goStep(i)
	case *ssa.Defer:
		return b.deferStep(i)
	case *ssa.RunDefers:
		return Statement(func(fr *machine.Frame, _ values) { fr.RunDefers() })
	case *ssa.Panic:
		return b.panicStep(i)
	}
	erase.Refuse("the operation %s", instr)
	return Step{}
}
