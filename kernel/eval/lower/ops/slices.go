package ops

import (
	"go/constant"
	"go/types"
	"math"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

func intConst(n int64) *ssa.Const { return ssa.NewConst(constant.MakeInt64(n), types.Typ[types.Int]) }

// integer returns an index or a size of any integer type, or -1 if it does not
// fit in an int.
func integer(v reflect.Value) int {
	if v.CanInt() {
		return int(v.Int())
	}
	if v.Uint() > math.MaxInt {
		return -1
	}
	return int(v.Uint())
}

// inRange returns the index v, which must be below n.
func inRange(v reflect.Value, n int) int {
	i := integer(v)
	if uint(i) < uint(n) {
		return i
	}
	if v.CanInt() {
		panic(machine.IndexError(i, n))
	}
	panic(machine.IndexError(v.Uint(), n))
}

// sequence returns a view of a slice, a string or a pointer to an array, which
// can be indexed and sliced.
func (b *Builder) sequence(t types.Type) func(reflect.Value) reflect.Value {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		array := b.Host(u.Elem().Underlying())
		return func(v reflect.Value) reflect.Value { return reflect.NewAt(array, nonNil(v)).Elem() }
	default:
		host := b.Host(u)
		return func(v reflect.Value) reflect.Value { return machine.Fit(v, host) }
	}
}

func (b *Builder) indexAddr(i *ssa.IndexAddr) Step {
	view := b.sequence(i.X.Type())
	return Expression(func(args values) reflect.Value {
		s := view(args[0])
		return s.Index(inRange(args[1], s.Len())).Addr()
	}, i.X, i.Index)
}

func (b *Builder) index(i *ssa.Index) Step {
	return Expression(func(args values) reflect.Value { return args[0].Index(inRange(args[1], args[0].Len())) }, i.X, i.Index)
}

func (b *Builder) slice(i *ssa.Slice) Step {
	if ir.MadeSlice(i.X) {
		return b.makeSlice(i.Type(), i.High, intConst(ir.Pointee(i.X.Type()).(*types.Array).Len()))
	}
	view := b.sequence(i.X.Type())
	_, isSlice := i.X.Type().Underlying().(*types.Slice)
	operands := []ssa.Value{i.X}
	var given [3]int // for each bound, its index among the operands, or 0 if it is left out
	for k, bound := range []ssa.Value{i.Low, i.High, i.Max} {
		if bound != nil {
			given[k], operands = len(operands), append(operands, bound)
		}
	}
	return Expression(func(args values) reflect.Value {
		s := view(args[0])
		limit, limitName := s.Len(), "length"
		if isSlice {
			limit, limitName = s.Cap(), "capacity"
		}
		bounds := [3]reflect.Value{reflect.ValueOf(0), reflect.ValueOf(s.Len())}
		for k, place := range given {
			if place > 0 {
				bounds[k] = args[place]
			}
		}
		if given[2] > 0 {
			checkBounds(bounds[:], limit, limitName)
			return s.Slice3(integer(bounds[0]), integer(bounds[1]), integer(bounds[2]))
		}
		checkBounds(bounds[:2], limit, limitName)
		return s.Slice(integer(bounds[0]), integer(bounds[1]))
	}, operands...)
}

// checkBounds checks the two or three bounds of a slice expression from the right.
func checkBounds(bounds values, limit int, limitName string) {
	for k := len(bounds) - 1; k >= 0; k-- {
		bound := integer(bounds[k])
		if uint(bound) > uint(limit) {
			panic(BoundError(bounds[k], k, len(bounds), limit, limitName))
		}
		limit = bound
	}
}

// BoundError words, as Go does, the failure of the k-th of n bounds of a slice expression.
// The limit is the next bound or, for the last one, the "length" or the "capacity".
func BoundError(bound reflect.Value, k, n, limit int, limitName string) machine.RuntimeError {
	shown, suffix := []any{"", "", ""}[:n], ""
	shown[k] = bound.Convert(erase.Predeclared(bound.Kind()))
	switch {
	case bound.CanInt() && bound.Int() < 0:
	case k == n-1:
		shown, suffix = append(shown, limit), " with "+limitName+" %d"
	default:
		shown[k+1] = limit
	}
	return machine.Errorf("slice bounds out of range ["+"%v:%v:%v"[:3*n-1]+"]"+suffix, shown...)
}

func (b *Builder) makeSlice(t types.Type, length, capacity ssa.Value) Step {
	host := b.Host(t.Underlying())
	size := float64(host.Elem().Size())
	return Expression(func(args values) reflect.Value {
		n, c := integer(args[0]), integer(args[1])
		if n < 0 || float64(n)*size > maxAlloc {
			panic(machine.Errorf("makeslice: len out of range"))
		}
		if c < n || float64(c)*size > maxAlloc {
			panic(machine.Errorf("makeslice: cap out of range"))
		}
		machine.Reserve(float64(c) * size)
		return reflect.MakeSlice(host, n, c)
	}, length, capacity)
}

func (b *Builder) sliceToArray(i *ssa.SliceToArrayPointer) Step {
	array := b.Host(ir.Pointee(i.Type()))
	return Expression(func(args values) reflect.Value {
		if n := args[0].Len(); n < array.Len() {
			panic(machine.Errorf("cannot convert slice with length %d to array or pointer to array with length %d", n, array.Len()))
		}
		return reflect.NewAt(array, args[0].UnsafePointer())
	}, i.X)
}
