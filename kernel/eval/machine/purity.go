package machine

// A Purity says that a function may be free of side effects. Whether it is depends on
// what it calls, which cells can redefine or reassign.
type Purity struct {
	// Condition is nil if it depends on nothing.
	Condition Condition
}

// A Condition decides whether a closure of its function is free of side effects, with the
// notebook's definitions and variables as they are now.
type Condition interface {
	Holds(t *Thread, c *Closure) bool
}

// Purity returns that of the function's present code. It returns nil if the function may
// have side effects, or no longer compiles, which is an error only once it is called.
func (f *Func) Purity() *Purity {
	code, err := f.TryCode()
	if err != nil {
		return nil
	}
	return code.Purity
}

// IsPure reports whether a closure is known to have no side effects.
func (t *Thread) IsPure(c *Closure) bool {
	if c == nil || c.Func == nil {
		return false
	}
	purity := c.Func.Purity()
	return purity != nil && (purity.Condition == nil || purity.Condition.Holds(t, c))
}
