package machine

import (
	"reflect"
)

// A Purity says that a function changes nothing outside itself, provided that
// the functions it calls do not.
type Purity struct {
	Callees []*Func
	// Variables are the addresses of the func variables that it calls, and
	// Captured numbers those among its captured variables.
	Variables []reflect.Value
	Captured  []int
}

// IsPure reports whether a closure is known to have no side effects.
func (t *Thread) IsPure(c *Closure) bool { return t.isPure(c, map[*Closure]bool{}) }

func (t *Thread) isPure(c *Closure, seen map[*Closure]bool) bool {
	if c == nil || c.Func == nil {
		return false
	}
	purity := c.Func.Code(t).Purity
	if purity == nil || seen[c] {
		return purity != nil
	}
	seen[c] = true
	variables := append([]reflect.Value(nil), purity.Variables...)
	for _, i := range purity.Captured {
		variables = append(variables, c.Bound[i])
	}
	for _, variable := range variables {
		if !t.isPure(t.Identify(variable.Elem()), seen) {
			return false
		}
	}
	for _, callee := range purity.Callees {
		if !t.isPure(&callee.plain, seen) {
			return false
		}
	}
	return true
}
