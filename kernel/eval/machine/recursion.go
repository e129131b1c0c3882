package machine

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A String method that hands its receiver back to fmt never ends, and each round
// takes so much stack in fmt and reflect that MaxDepth of them would need more than
// a gigabyte. It is told from the String of a long list by its receivers, which
// repeat. The search is Brent's cycle detection: one receiver is compared with those
// of the next calls, and is replaced after a span of calls that doubles each time.

// These limits are empirical choices.
const (
	// watchedDepth spares shallow calls, which are nearly all, the cost of the search.
	watchedDepth = 32
	// maxRepeated is the number of nested calls in a cycle after which the run fails. A
	// method may meet its receiver again a few times, and stop by a counter elsewhere.
	maxRepeated = 1000
	// maxOnInteger limits the nested calls whose receiver is an integer. It may count
	// without end, as in t+1, or it may be the index of a node in a list.
	maxOnInteger = 20_000
	// maxBetween is how many other calls may lie between two of a watched method.
	maxBetween = 16
)

// A recursion is the state of the search, at one call of a method that renders
// its receiver.
type recursion struct {
	code        *Code
	receiver    reflect.Value // a copy
	span        int           // the calls without a repeat after which another receiver is chosen
	calls       int           // since the receiver was chosen
	sinceRepeat int           // calls since it last came
	repeats     int           // calls with it
	// onInteger counts the nested calls whose receiver is an integer.
	onInteger int
}

// watchRecursion fails the run if the call is part of a cycle.
func (fr *Frame) watchRecursion(receiver reflect.Value) {
	if receiver.Kind() == reflect.Pointer && !receiver.IsNil() {
		receiver = receiver.Elem() // It may be the address of a fresh copy.
	}
	var r recursion
	for outer, n := fr.parent, 0; outer != nil && n < maxBetween; outer, n = outer.parent, n+1 {
		if outer.recursion != nil {
			r = *outer.recursion
			break
		}
	}
	r.calls, r.sinceRepeat = r.calls+1, r.sinceRepeat+1
	if r.code == fr.code && r.receiver.Type() == receiver.Type() && sameStructure(receiver.Type(), Address(r.receiver), Address(receiver)) {
		r.sinceRepeat, r.repeats = 0, r.repeats+1
	} else if r.sinceRepeat > r.span {
		r = recursion{code: fr.code, receiver: Copy(receiver), span: 2*r.span + 1, onInteger: r.onInteger}
	}
	if r.repeats > 1 && r.calls > maxRepeated {
		fr.Thread.Fatal(fmt.Errorf("stack overflow: %s calls itself without end; %s", fr.code.Name, renderRemedy))
	}
	if receiver.CanInt() || receiver.CanUint() {
		if r.onInteger++; r.onInteger > maxOnInteger {
			fr.Thread.overflow(fr.code, maxOnInteger)
		}
	}
	fr.recursion = &r
}

func (t *Thread) overflow(code *Code, limit int) {
	advice := fmt.Sprintf("does %s have a case that ends the recursion?", code.Name)
	if code.Renders {
		advice += " If it has none: " + renderRemedy
	}
	t.Fatal(fmt.Errorf("stack overflow: more than %d nested calls; %s", limit, advice))
}

const renderRemedy = "printing, encoding or showing a value calls this method again, " +
	"so give it the fields, or convert the value to a type without the method, as in float64(t)"

// sameStructure compares a value of the type t with a later one, and follows no
// pointer. It ignores floating-point numbers and what was added to a string, since
// a change in those seldom ends a recursion: to print t-273.15 or s+"!" is the same mistake as to print t or s.
func sameStructure(t reflect.Type, a, b unsafe.Pointer) bool {
	sameAt := func(t reflect.Type, offset uintptr) bool {
		return sameStructure(t, unsafe.Add(a, offset), unsafe.Add(b, offset))
	}
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
	case reflect.String:
		return strings.Contains(*(*string)(b), *(*string)(a))
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Type.Size() > 0 && !sameAt(f.Type, f.Offset) {
				return false
			}
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			if !sameAt(t.Elem(), i*t.Elem().Size()) {
				return false
			}
		}
	default:
		return unsafe.String((*byte)(a), t.Size()) == unsafe.String((*byte)(b), t.Size())
	}
	return true
}
