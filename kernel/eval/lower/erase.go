package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/machine"
)

// maxFuncValues is reflect's limit on parameters and results together.
const maxFuncValues = 128

var basicHosts = map[types.BasicKind]reflect.Type{
	types.Bool:          reflect.TypeFor[bool](),
	types.Int:           reflect.TypeFor[int](),
	types.Int8:          reflect.TypeFor[int8](),
	types.Int16:         reflect.TypeFor[int16](),
	types.Int32:         reflect.TypeFor[int32](),
	types.Int64:         reflect.TypeFor[int64](),
	types.Uint:          reflect.TypeFor[uint](),
	types.Uint8:         reflect.TypeFor[uint8](),
	types.Uint16:        reflect.TypeFor[uint16](),
	types.Uint32:        reflect.TypeFor[uint32](),
	types.Uint64:        reflect.TypeFor[uint64](),
	types.Uintptr:       reflect.TypeFor[uintptr](),
	types.Float32:       reflect.TypeFor[float32](),
	types.Float64:       reflect.TypeFor[float64](),
	types.Complex64:     reflect.TypeFor[complex64](),
	types.Complex128:    reflect.TypeFor[complex128](),
	types.String:        reflect.TypeFor[string](),
	types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](),
	types.UntypedNil:    reflect.TypeFor[any](),
	types.Invalid:       reflect.TypeFor[bool](), // the unused key or value of a range
}

// host returns the type that holds the values of t.
func (p *Program) host(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if basic, ok := t.(*types.Basic); ok {
		return basicHosts[types.Default(basic).(*types.Basic).Kind()]
	}
	if host, ok := p.hosts.At(t).(reflect.Type); ok {
		return host
	}
	var host reflect.Type
	switch named, ok := t.(*types.Named); {
	case !ok:
		host = p.construct(t, p.host)
	case erased(named):
		host = p.construct(named.Underlying(), func(part types.Type) reflect.Type {
			if reaches(part, named, new(typeutil.Map)) {
				return p.placeholder(part)
			}
			return p.host(part)
		})
	case named.Obj().Pkg() == nil:
		host = reflect.TypeFor[error]()
	default:
		if host = p.Library.Type(named.Obj()); host == nil {
			p.refuse("the type %s", named)
		}
	}
	p.hosts.Set(t, host)
	return host
}

// construct builds the host type of an unnamed type from those of its parts.
func (p *Program) construct(t types.Type, part func(types.Type) reflect.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Basic:
		return p.host(t)
	case *types.Interface:
		return reflect.TypeFor[any]()
	case *types.Pointer:
		return reflect.PointerTo(part(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(part(t.Elem()))
	case *types.Array:
		elem := part(t.Elem())
		if size := float64(t.Len()) * float64(elem.Size()); size > float64(machine.MemoryLimit()) {
			p.refuse("the type %s, which at %.3g GB is too large for memory", p.typeString(t), size/(1<<30))
		}
		return reflect.ArrayOf(int(t.Len()), elem)
	case *types.Map:
		return reflect.MapOf(part(t.Key()), part(t.Elem()))
	case *types.Chan:
		elem := part(t.Elem())
		if elem.Size() >= 1<<16 {
			p.refuse("a channel whose elements take 64 kB or more")
		}
		return reflect.ChanOf(library.ChanDir(t), elem)
	case *types.Signature:
		var in, out []reflect.Type
		for v := range t.Params().Variables() {
			in = append(in, part(v.Type()))
		}
		for v := range t.Results().Variables() {
			out = append(out, part(v.Type()))
		}
		return p.funcOf(in, out, t.Variadic())
	case *types.Struct:
		fields := make([]reflect.StructField, t.NumFields())
		for i := range fields {
			f := t.Field(i)
			fields[i] = reflect.StructField{Name: f.Name(), Type: part(f.Type()), Tag: reflect.StructTag(t.Tag(i))}
			if !f.Exported() { // reflect could not set it
				fields[i].Name = fmt.Sprintf("Xˑ%d", i)
			}
		}
		return reflect.StructOf(fields)
	}
	p.refuse("the type %s", t)
	return nil
}

func (p *Program) funcOf(in, out []reflect.Type, variadic bool) reflect.Type {
	if len(in)+len(out) > maxFuncValues {
		p.refuse("a function with more than %d parameters, results and captured variables", maxFuncValues-1)
	}
	return reflect.FuncOf(in, out, variadic)
}

// placeholder returns a type with the layout of t that does not refer to
// whatever t points to.
func (p *Program) placeholder(t types.Type) reflect.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok && !erased(named) {
		return p.host(named)
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return reflect.TypeFor[unsafe.Pointer]()
	case *types.Slice:
		return reflect.TypeFor[[]struct{}]()
	case *types.Map:
		return reflect.TypeFor[map[struct{}]struct{}]()
	case *types.Signature:
		return reflect.TypeFor[func()]()
	}
	return p.construct(t.Underlying(), p.placeholder)
}

// Components returns the types from which an unnamed type is built, apart from
// the methods of an interface.
func Components(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				parts = append(parts, v.Type())
			}
		}
	}
	return parts
}

func reaches(t types.Type, target *types.Named, seen *typeutil.Map) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if types.Identical(named, target) {
			return true
		}
		if !erased(named) || seen.Set(named, true) != nil {
			return false
		}
	}
	for _, part := range Components(t.Underlying()) {
		if reaches(part, target, seen) {
			return true
		}
	}
	return false
}

// native reports whether t is its own host type.
func native(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return !erased(t)
	case *types.Interface:
		return t.NumMethods() == 0
	case *types.Struct:
		for f := range t.Fields() {
			if !f.Exported() || f.Embedded() {
				return false
			}
		}
	}
	for _, part := range Components(t.Underlying()) {
		if !native(part) {
			return false
		}
	}
	return true
}
