package lower

import (
	"go/constant"
	"go/types"
	"math"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// maxAlloc is the size beyond which Go calls a length out of range.
const maxAlloc = 1 << 48

func intConst(n int64) *ssa.Const { return ssa.NewConst(constant.MakeInt64(n), types.Typ[types.Int]) }

func pointee(t types.Type) types.Type { return t.Underlying().(*types.Pointer).Elem() }

// target returns the address in a pointer that must not be nil.
func target(pointer reflect.Value) unsafe.Pointer {
	if pointer.IsNil() {
		panic(machine.ErrNil)
	}
	return pointer.UnsafePointer()
}

func (p *Program) alloc(i *ssa.Alloc) step {
	host := p.host(pointee(i.Type()))
	return pure(func(values) reflect.Value {
		machine.Reserve(float64(host.Size()))
		return reflect.New(host)
	})
}

func (p *Program) load(i *ssa.UnOp) step {
	host := p.hostOf(i)
	return pure(func(args values) reflect.Value { return machine.Copy(reflect.NewAt(host, target(args[0])).Elem()) }, i.X)
}

func (p *Program) store(i *ssa.Store) step {
	host := p.host(pointee(i.Addr.Type()))
	return effect(func(_ *machine.Frame, args values) {
		reflect.NewAt(host, target(args[0])).Elem().Set(machine.Fit(args[1], host))
	}, i.Addr, i.Val)
}

func (p *Program) fieldAddr(i *ssa.FieldAddr) step {
	host, offset := p.host(pointee(i.Type())), p.fieldOffset(i)
	if blankField(i) { // It stays zero, so that it never affects == or a map.
		return pure(func(values) reflect.Value { return reflect.New(host) })
	}
	return pure(func(args values) reflect.Value { return reflect.NewAt(host, unsafe.Add(target(args[0]), offset)) }, i.X)
}

func (p *Program) fieldOffset(i *ssa.FieldAddr) uintptr {
	return p.offsetOf(pointee(i.X.Type()), i.Field)
}

// offsetOf returns the place of a field. A compiled struct has the same fields
// as its host type, because the library takes them from there.
func (p *Program) offsetOf(structure types.Type, index int) uintptr {
	field, declared := p.host(structure).Field(index), structure.Underlying().(*types.Struct).Field(index)
	if native(structure) && !machine.SameLayout(field.Type, p.host(declared.Type())) { // such as an interface without a name
		p.refuse("the field %s of %s", field.Name, structure)
	}
	return field.Offset
}

func blankField(i *ssa.FieldAddr) bool {
	return pointee(i.X.Type()).Underlying().(*types.Struct).Field(i.Field).Name() == "_"
}

func (p *Program) field(i *ssa.Field) step {
	host, offset := p.hostOf(i), p.offsetOf(i.X.Type(), i.Field)
	return pure(func(args values) reflect.Value {
		if host.Size() == 0 {
			return reflect.Zero(host)
		}
		return reflect.NewAt(host, unsafe.Add(machine.Address(args[0]), offset)).Elem()
	}, i.X)
}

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

// sequence returns a view of a slice, a string or a pointer to an array that
// can be indexed and sliced.
func (p *Program) sequence(t types.Type) func(reflect.Value) reflect.Value {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		array := p.host(u.Elem().Underlying())
		return func(v reflect.Value) reflect.Value { return reflect.NewAt(array, target(v)).Elem() }
	default:
		host := p.host(u)
		return func(v reflect.Value) reflect.Value { return machine.Fit(v, host) }
	}
}

func (p *Program) indexAddr(i *ssa.IndexAddr) step {
	view := p.sequence(i.X.Type())
	return pure(func(args values) reflect.Value {
		s := view(args[0])
		return s.Index(inRange(args[1], s.Len())).Addr()
	}, i.X, i.Index)
}

func (p *Program) index(i *ssa.Index) step {
	return pure(func(args values) reflect.Value { return args[0].Index(inRange(args[1], args[0].Len())) }, i.X, i.Index)
}

// madeSlice reports whether the array is go/ssa's way of writing make with a
// constant capacity. It is never allocated as an array.
func madeSlice(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	// A variable may be called makeslice too, but is not sliced where it is declared.
	return ok && alloc.Comment == "makeslice" && len(*alloc.Referrers()) == 1 && (*alloc.Referrers())[0].Pos() == alloc.Pos()
}

func (p *Program) slice(i *ssa.Slice) step {
	if madeSlice(i.X) {
		return p.makeSlice(i.Type(), i.High, intConst(pointee(i.X.Type()).(*types.Array).Len()))
	}
	view := p.sequence(i.X.Type())
	_, isSlice := i.X.Type().Underlying().(*types.Slice)
	operands := []ssa.Value{i.X}
	var given [3]int // for each bound, its place among the operands
	for k, bound := range []ssa.Value{i.Low, i.High, i.Max} {
		if bound != nil {
			given[k], operands = len(operands), append(operands, bound)
		}
	}
	return pure(func(args values) reflect.Value {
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

// checkBounds checks the two or three bounds of a slice expression from the
// right, and words a failure as Go does.
func checkBounds(bounds values, limit int, limitName string) {
	for k := len(bounds) - 1; k >= 0; k-- {
		bound := integer(bounds[k])
		if uint(bound) <= uint(limit) {
			limit = bound
			continue
		}
		shown, suffix := []any{"", "", ""}[:len(bounds)], ""
		shown[k] = bounds[k].Convert(basicHost(bounds[k].Kind()))
		switch {
		case bounds[k].CanInt() && bound < 0:
		case k == len(bounds)-1:
			shown, suffix = append(shown, limit), " with "+limitName+" %d"
		default:
			shown[k+1] = limit
		}
		panic(machine.Errorf("slice bounds out of range ["+"%v:%v:%v"[:3*len(bounds)-1]+"]"+suffix, shown...))
	}
}

func (p *Program) makeSlice(t types.Type, length, capacity ssa.Value) step {
	host := p.host(t.Underlying())
	size := float64(host.Elem().Size())
	return pure(func(args values) reflect.Value {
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

func (p *Program) sliceToArray(i *ssa.SliceToArrayPointer) step {
	array := p.host(pointee(i.Type()))
	return pure(func(args values) reflect.Value {
		if n := args[0].Len(); n < array.Len() {
			panic(machine.Errorf("cannot convert slice with length %d to array or pointer to array with length %d", n, array.Len()))
		}
		return reflect.NewAt(array, args[0].UnsafePointer())
	}, i.X)
}
