package native

import (
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/machine"
)

// A methodSite is a call of a method of an interface. It remembers what the dynamic types that it has seen lead to.
type methodSite struct {
	*cellCall
	signature dyn.Signature
	universe  *dyn.Universe
	bridge    *bridge.Bridge
	routes    atomic.Pointer[routes]
}

type routes struct {
	generation uint64 // of the method tables
	list       []route
}

// maxRoutes bounds the types that a site remembers. Any others take the Op.
const maxRoutes = 16

// A route leads from a dynamic type to its method. If neither method nor compiled is set, it takes the Op.
type route struct {
	typeWord int64
	boxed    *dyn.Type // nil for a compiled type

	method   *machine.Func
	receiver *machine.Shape
	// inPlace is set if the receiver is the second word of the interface, and not what that points to.
	inPlace bool
	// compiled is a func value that takes that word as its receiver.
	compiled unsafe.Pointer
}

// maxRouted bounds the scalars, and the pointers, of a call that takes a route to a cell's method.
const maxRouted = 24

// enter is [cellCall.enter].
func (m *methodSite) enter(fr *machine.Frame, scalars, pointers unsafe.Pointer) unsafe.Pointer {
	typeWord, held := *(*int64)(scalars), *(*unsafe.Pointer)(pointers)
	if r := m.find(typeWord, held); r.compiled != nil {
		return r.compiled
	} else if r.method == nil || !m.enterMethod(fr, r, scalars, pointers) {
		m.general.runFrom(fr, machine.NewExchange(scalars, pointers))
	}
	return nil
}

// enterMethod puts the words of the receiver in the place of those of the interface.
func (m *methodSite) enterMethod(fr *machine.Frame, r *route, scalars, pointers unsafe.Pointer) bool {
	var ownScalars [maxRouted]int64
	var ownPointers [maxRouted]unsafe.Pointer
	own := machine.NewExchange(unsafe.Pointer(&ownScalars), unsafe.Pointer(&ownPointers))
	own.NextPointer() // A method captures nothing.
	switch _, held := dyn.BoxAt(*(*unsafe.Pointer)(pointers)); {
	case r.inPlace:
		*own.NextPointer() = held
	case held == nil:
		return false
	default:
		own.Put(r.receiver, held)
	}
	callers := machine.NewExchange(scalars, pointers)
	callers.NextScalar()
	callers.NextPointer()
	own.CopyFrom(&callers, m.general.in[1:])
	if !fr.Thread.Enter(r.method, own.Scalars, own.Pointers) {
		return false
	}
	callers, own = machine.NewExchange(scalars, pointers), machine.NewExchange(own.Scalars, own.Pointers)
	callers.CopyFrom(&own, m.general.out)
	return true
}

var noRoute = new(route)

func (m *methodSite) find(typeWord int64, held unsafe.Pointer) *route {
	known, generation := m.routes.Load(), m.universe.Generation()
	if known == nil || known.generation != generation {
		known = &routes{generation: generation}
	}
	for i := range known.list {
		if r := &known.list[i]; r.typeWord == typeWord && (r.boxed == nil || r.boxed == boxedType(held)) {
			return r
		}
	}
	if typeWord == 0 || len(known.list) == maxRoutes {
		return noRoute
	}
	known = &routes{generation, append(slices.Clip(known.list), m.newRoute(typeWord, held))}
	m.routes.Store(known)
	return &known.list[len(known.list)-1]
}

func boxedType(held unsafe.Pointer) *dyn.Type {
	t, _ := dyn.BoxAt(held)
	return t
}

func (m *methodSite) newRoute(typeWord int64, held unsafe.Pointer) route {
	x := machine.NewExchange(unsafe.Pointer(&typeWord), unsafe.Pointer(&held))
	value := x.TakeValue(m.general.in[0]).Interface()
	boxed, _ := dyn.Boxed(value)
	if boxed == nil {
		return route{typeWord: typeWord, compiled: m.compiledMethod(value)}
	}
	return m.routeFrom(typeWord, boxed)
}

func (m *methodSite) routeFrom(typeWord int64, boxed *dyn.Type) route {
	r := route{typeWord: typeWord, boxed: boxed}
	method, host := boxed.Direct(m.signature), boxed.Host
	inPlace, known := heldInPlace(host)
	if method == nil || !known {
		return r
	}
	if r.inPlace = inPlace; host.Kind() == reflect.Pointer && !method.Pointer {
		host, r.inPlace = boxed.Elem().Host, false
	}
	r.receiver = machine.ShapeOf(host)
	inScalars, inPointers := machine.CountWords(append([]*machine.Shape{r.receiver}, m.general.in[1:]...)...)
	outScalars, outPointers := machine.CountWords(m.general.out...)
	if !r.receiver.Boxed && max(inScalars, inPointers+1, outScalars, outPointers) <= maxRouted {
		r.method = method.Func
	}
	return r
}

// maxImplementers bounds the methods that are inlined at one call.
const maxImplementers = 6

// targets returns the methods of cells that a call through a cell's interface may reach.
func (m *methodSite) targets(args words) (all []target) {
	if m.general.in[0].Type.NumMethod() > 0 { // A compiled interface holds adapters, which are of many types.
		return nil
	}
	implementers := m.universe.Implementers(m.signature)
	for _, t := range implementers[:min(len(implementers), maxImplementers)] {
		r := m.routeFrom(0, t)
		guard := func(b *lir.Builder, otherwise *lir.Block) words {
			receiver := words{requireBoxOf(b, t, args[:2], otherwise)}
			if !r.inPlace {
				b.Require(b.NonZero(receiver[0]), otherwise)
				receiver = load(b, lir.Addr{Base: receiver[0]}, r.receiver, classOf)
			}
			return slices.Concat(words{b.Const(lir.Ptr, 0)}, receiver, args[2:])
		}
		if r.method != nil {
			all = append(all, target{r.method, guard, func() bool { return m.routeFrom(0, t).method == r.method }})
		}
	}
	return all
}

// typeWordOf returns the first word of an empty interface that holds a value of the type.
func typeWordOf(f *lir.Func, t reflect.Type) *lir.Value {
	x := reflect.Zero(t).Interface()
	return constantWords(f, reflect.ValueOf(&x).Elem())[0]
}

// requireBoxOf leaves for another block unless an empty interface holds a box of the type. It returns the word that is held in that.
func requireBoxOf(b *lir.Builder, t *dyn.Type, x words, otherwise *lir.Block) *lir.Value {
	b.Require(lir.Test{Cond: lir.Eq, X: x[0], Y: typeWordOf(b.Func, reflect.TypeFor[dyn.Box]())}, otherwise)
	b.Require(lir.Test{Cond: lir.Eq, X: guardedLoad(b, x[1], dyn.BoxType), Y: b.Pointer(unsafe.Pointer(t))}, otherwise)
	return guardedLoad(b, x[1], dyn.BoxHeld)
}

// heldInPlace reports whether an interface holds a value of the type as its second word, and not behind
// that. For a struct or an array that is one pointer, that has changed between releases of Go.
func heldInPlace(t reflect.Type) (inPlace, known bool) {
	inPlace = t.Size() == unsafe.Sizeof(unsafe.Pointer(nil)) && machine.ShapeOf(t).HasPointers
	return inPlace, !inPlace || t.Kind() != reflect.Struct && t.Kind() != reflect.Array
}

// compiledMethod returns the method of a compiled type as a func value that can be called directly, or nil.
func (m *methodSite) compiledMethod(value any) unsafe.Pointer {
	host := reflect.TypeOf(value)
	inPlace, known := heldInPlace(host)
	if _, wraps := value.(dyn.Wrapper); wraps || !known || m.direct == nil || !m.bridge.Method(host, m.signature.Name).IsPlain() {
		return nil
	}
	if !inPlace {
		host = reflect.PointerTo(host)
	}
	target := m.bridge.Method(host, m.signature.Name)
	fits := func(t reflect.Type, s *machine.Shape) bool { return machine.SameLayout(t, s.Type) }
	if !target.IsPlain() || !slices.EqualFunc(slices.Collect(target.Func.Type().Ins())[1:], m.general.in[1:], fits) ||
		!slices.EqualFunc(slices.Collect(target.Func.Type().Outs()), m.general.out, fits) {
		return nil
	}
	return *(*unsafe.Pointer)(machine.Address(target.Func))
}
