package dyn

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// An Adapter is a struct that holds only a Box, which it embeds, and has the
// methods of a compiled interface. Each method calls [Bound].
type Adapter interface{ box() Box }

// Adapters are the generated adapters, with the reasons for choosing among them.
type Adapters struct {
	All        []Adapter // a zero value of each
	Assertions []Assertion
}

// An Assertion says that compiled code asks whether a value of the interface From
// has the optional methods of the interface To.
type Assertion struct{ From, To *Type }

// A choice holds the adapters through which a type implements one compiled interface.
type choice struct {
	// least has the fewest methods. It does not change when the type gains some.
	least reflect.Type
	// best has every optional method that the type has.
	best reflect.Type
}

// adapt returns the value as a compiled interface.
func (b Box) adapt(iface *Type) any { return b.inside(b.t.adapters(iface).best) }

func (b Box) inside(adapter reflect.Type) any {
	return reflect.NewAt(adapter, unsafe.Pointer(&b)).Elem().Interface()
}

// adapters chooses those through which t implements a compiled interface.
//
// Not every combination of optional methods can have an adapter. Where t's has
// none, best claims some methods that t lacks, and [Bound] refuses a call of one.
// So compiled code never overlooks a method, and a value that stays within cells
// is never refused.
func (t *Type) adapters(iface *Type) choice {
	cache := t.methods()
	if known, ok := cache.adapters.Load(iface); ok {
		return known.(choice)
	}
	optional := t.optional(iface)
	var c choice
	var claimed []Signature
	for _, a := range t.universe.Adapters().All {
		adapter := reflect.TypeOf(a)
		if !adapter.Implements(iface.Host) {
			continue
		}
		lacking := slices.DeleteFunc(slices.Clone(forwarded(adapter)), func(m Signature) bool { return t.Has(m.Name, m.Type) })
		if len(lacking) == 0 && (c.least == nil || adapter.NumMethod() < c.least.NumMethod()) {
			c.least = adapter
		}
		complete := !slices.ContainsFunc(optional, func(o *Type) bool { return !adapter.Implements(o.Host) })
		if complete && (c.best == nil || cmp.Or(len(claimed)-len(lacking), adapter.NumMethod()-c.best.NumMethod()) > 0) {
			c.best, claimed = adapter, lacking
		}
	}
	if c.least == nil || c.best == nil {
		machine.Refuse("using %s as the compiled interface %s", t.Name, iface.Name)
	}
	for _, m := range claimed {
		t.claimed.Store(m, fmt.Sprintf("using %s as the compiled interface %s with its combination of optional methods (%s); "+
			"to hide them, pass struct{ %[2]s }{x}", t.Name, iface.Name, addedNames(optional, iface)))
	}
	cache.adapters.Store(iface, c)
	return c
}

// optional returns the interfaces that t implements, among those for which
// compiled code tests a value of iface.
func (t *Type) optional(iface *Type) (found []*Type) {
	for _, a := range t.universe.Adapters().Assertions {
		if iface.Host.Implements(a.From.Host) && t.Missing(a.To) == "" {
			found = append(found, a.To)
		}
	}
	return found
}

// addedNames lists the methods that the optional interfaces add to iface.
func addedNames(optional []*Type, iface *Type) string {
	var names []string
	for _, o := range optional {
		for _, m := range o.Required() {
			if !slices.Contains(iface.Required(), m) {
				names = append(names, m.Name)
			}
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

var (
	forwardedMethods sync.Map // adapter reflect.Type -> []Signature
	boxFormat        = Signature{"Format", For[func(fmt.State, rune)]()}
)

// forwarded returns the methods for which an adapter needs those of the value.
func forwarded(adapter reflect.Type) []Signature {
	if known, ok := forwardedMethods.Load(adapter); ok {
		return known.([]Signature)
	}
	var methods []Signature
	for m := range adapter.Methods() {
		if s := (Signature{m.Name, methodType(m)}); s != boxFormat {
			methods = append(methods, s)
		}
	}
	forwardedMethods.Store(adapter, methods)
	return methods
}

// Bound returns the named method of the boxed value, as a func of type F.
func Bound[F any](b Box, name string) F { return b.bound(Signature{name, For[F]()}).(F) }

func (b Box) bound(m Signature) any {
	if refusal, ok := b.t.claimed.Load(m); ok && !b.t.Has(m.Name, m.Type) {
		machine.Refuse("%s", refusal)
	}
	u := b.t.universe
	call := func(t *machine.Thread, args []reflect.Value) []reflect.Value { return u.Call(t, Unbox(b), m, args) }
	return u.Machine.FuncValue(m.Type.Host, call).Interface()
}
