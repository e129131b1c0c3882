package machine

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"metrolab/kernel/eval/jit"
)

// Compiled code calls an energy, a move or a comparison millions of times, and a func value from
// reflect.MakeFunc takes 200 ns a call. So a cell's function with a short and plain signature is an
// ordinary Go closure, whose own signature takes the same registers: each parameter is an
// integer, a float, a pointer or a slice, and the result is in both registers that it could be in.

// An entry is the way from such a closure to a cell's function.
type entry struct {
	*signature
	closure *Closure
}

// A signature is a func type that has entries.
type signature struct {
	typ     reflect.Type
	params  []*Shape
	classes []class
}

// A class says which registers a parameter takes.
type class int

const (
	integerClass class = iota
	floatClass
	pointerClass
	sliceClass
	numClasses
)

// maxEntryParams bounds the parameters of an entry, since each adds a factor to the code.
const maxEntryParams = 3

var signatures sync.Map // reflect.Type -> *signature, which is nil if it has no entries

func signatureOf(typ reflect.Type) *signature {
	if s, ok := signatures.Load(typ); ok {
		return s.(*signature)
	}
	s := newSignature(typ)
	signatures.Store(typ, s)
	return s
}

func newSignature(typ reflect.Type) *signature {
	isNumber := func(t reflect.Type) bool { return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 }
	if jit.Available() != nil || typ.NumIn() > maxEntryParams || typ.NumOut() > 1 || typ.NumOut() == 1 && !isNumber(typ.Out(0)) {
		return nil
	}
	s := &signature{typ: typ}
	for in := range typ.Ins() {
		c := integerClass
		switch kind := in.Kind(); {
		case kind == reflect.Float64:
			c = floatClass
		case kind == reflect.Pointer:
			c = pointerClass
		case kind == reflect.Slice:
			c = sliceClass
		case !isNumber(in) || in.Size() != 8: // The caller leaves room for the registers by their sizes.
			return nil
		}
		s.params, s.classes = append(s.params, ShapeOf(in)), append(s.classes, c)
	}
	return s
}

// funcValue returns the word of the Go closure.
func (e *entry) funcValue() unsafe.Pointer {
	if len(e.classes) == 0 {
		return wordOf(func() (uint64, float64) { return e.call(nil) })
	}
	return [...]func(*entry) unsafe.Pointer{withOne[int], withOne[float64], withOne[unsafe.Pointer], withOne[[]byte]}[e.classes[0]](e)
}

func wordOf[F any](f F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f)) }

// The functions that make closures are not inlined, so that each closure's code has one address.

//go:noinline
func withOne[A any](e *entry) unsafe.Pointer {
	if len(e.classes) == 1 {
		return wordOf(func(a A) (uint64, float64) { return e.call(unsafe.Pointer(&a)) })
	}
	return [...]func(*entry) unsafe.Pointer{withTwo[A, int], withTwo[A, float64], withTwo[A, unsafe.Pointer], withTwo[A, []byte]}[e.classes[1]](e)
}

//go:noinline
func withTwo[A, B any](e *entry) unsafe.Pointer {
	if len(e.classes) == 2 {
		return wordOf(func(a A, b B) (uint64, float64) { return e.call(unsafe.Pointer(&three[A, B, struct{}]{a: a, b: b})) })
	}
	return [...]func(*entry) unsafe.Pointer{withThree[A, B, int], withThree[A, B, float64], withThree[A, B, unsafe.Pointer], withThree[A, B, []byte]}[e.classes[2]](e)
}

//go:noinline
func withThree[A, B, C any](e *entry) unsafe.Pointer {
	return wordOf(func(a A, b B, c C) (uint64, float64) { return e.call(unsafe.Pointer(&three[A, B, C]{a, b, c})) })
}

type three[A, B, C any] struct {
	a A
	b B
	c C
}

// ownCode holds, sorted, the address of the code of every kind of func value that this package makes for cells.
var ownCode []uintptr

func init() {
	var visit func(classes []class)
	visit = func(classes []class) {
		ownCode = append(ownCode, *(*uintptr)((&entry{signature: &signature{classes: classes}}).funcValue()))
		for c := class(0); c < numClasses && len(classes) < maxEntryParams; c++ {
			visit(append(classes, c))
		}
	}
	visit(nil)
	ownCode = append(ownCode, reflect.MakeFunc(reflect.TypeFor[func()](), nil).Pointer())
	slices.Sort(ownCode)
}

// call takes the address of the arguments, which follow each other with no padding.
func (e *entry) call(args unsafe.Pointer) (uint64, float64) {
	var scalars [2 * maxEntryParams]uint64
	pointers := [1 + maxEntryParams]unsafe.Pointer{e.closure.captured}
	offset, numScalars, numPointers := 0, 0, 1
	for _, c := range e.classes {
		word := unsafe.Add(args, offset)
		if offset += 8; c < pointerClass {
			scalars[numScalars] = *(*uint64)(word)
			numScalars++
			continue
		}
		pointers[numPointers] = *(*unsafe.Pointer)(word)
		if numPointers++; c == sliceClass {
			*(*[2]uint64)(scalars[numScalars:]) = *(*[2]uint64)(unsafe.Add(word, 8))
			offset, numScalars = offset+16, numScalars+2
		}
	}
	if !e.enter(unsafe.Pointer(&scalars), unsafe.Pointer(&pointers)) {
		e.callByReflection(unsafe.Pointer(&scalars), unsafe.Pointer(&pointers))
	}
	return scalars[0], math.Float64frombits(scalars[0])
}

// enter runs machine code, or reports false if the call needs the long form.
func (e *entry) enter(scalars, pointers unsafe.Pointer) bool {
	t := Current()
	if t == nil || t.identified != nil || t.deferrer != nil {
		return false
	}
	top, depth, done := t.top, t.depth, false
	defer func() {
		if !done { // Compiled code may recover the panic, and would leave the frames on the thread.
			p := t.traced(recover())
			t.top, t.depth = top, depth
			t.setPanicking(true) // before a deferred wg.Done of the caller runs
			panic(p)
		}
	}()
	entered := t.Enter(e.closure.Func, scalars, pointers)
	done = true
	return entered
}

func (e *entry) callByReflection(scalars, pointers unsafe.Pointer) {
	c, x := e.closure, NewExchange(scalars, pointers)
	x.NextPointer()
	args := make([]reflect.Value, len(e.params), len(e.params)+len(c.Bound))
	for i, s := range e.params {
		args[i] = x.TakeValue(s)
	}
	x = NewExchange(scalars, pointers)
	for _, result := range c.Func.machine.callFromGo(e.typ, c.Func.Call, c, args) {
		x.PutValue(ShapeOf(result.Type()), result)
	}
}
