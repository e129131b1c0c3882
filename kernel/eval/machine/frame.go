package machine

import "reflect"

// A Frame is one call of a function.
type Frame struct {
	Thread *Thread
	Position

	code     *Code
	parent   *Frame
	deferrer *Frame // the frame that deferred this call
	defers   []func(*Thread)
	panic    *Panic
	results  []reflect.Value // pointers to the result variables

	recursion *recursion
}

// A Position is the place that a call has reached.
type Position struct {
	// Site is set by yaegi. It is nil in library code.
	Site *Site

	// Machine code sets the number of one of the places of its version.
	place   int
	version *Version
}

// calls yields the calls in cells that the frame stands for, innermost first.
func (fr *Frame) calls(yield func(name string, site *Site) bool) {
	if fr.version == nil {
		_ = fr.Site != nil && yield(fr.code.Name, fr.Site)
		return
	}
	for n := fr.place; n != 0; n = fr.version.Places[n].Caller {
		if p := fr.version.Places[n]; p.Site != nil && !yield(p.Func, p.Site) {
			return
		}
	}
}

// Site returns the place in a cell that the thread has reached, or nil.
func (t *Thread) Site() *Site {
	for fr := t.top; fr != nil; fr = fr.parent {
		for _, site := range fr.calls {
			return site
		}
	}
	return nil
}

// FatalAt is [Thread.Fatal] for a statement of the named function. The traceback
// has it even if it is a go statement, whose goroutine has no calls.
func (t *Thread) FatalAt(function string, site *Site, err error) {
	if t.top == nil {
		t.top = &Frame{Thread: t, Position: Position{Site: site}, code: &Code{Name: function}}
	}
	t.Fatal(err)
}

// complete runs the body and, if that panics, the deferred calls.
func (fr *Frame) complete(args []reflect.Value) []reflect.Value {
	out := fr.run(args)
	if fr.panic != nil {
		t := fr.Thread
		outer := t.panicking // if this is a deferred call of a frame that panics
		t.setPanicking(true)
		out = fr.unwind()
		t.setPanicking(fr.panic != nil || outer && t.deferredDepth > 0)
	}
	return out
}

func (fr *Frame) completeOnNewStack(args []reflect.Value) []reflect.Value {
	t, out := fr.Thread, make(chan []reflect.Value)
	defer func(base int) { t.stackBase = base }(t.stackBase)
	t.stackBase = t.depth
	go func() {
		defer t.attach()()
		out <- fr.complete(args)
	}()
	return <-out
}

func (fr *Frame) run(args []reflect.Value) []reflect.Value {
	defer fr.Thread.catch(&fr.panic, fr, fr.Thread.depth)
	return fr.code.body(fr, args)
}

// unwind runs the deferred calls of a panicking frame, and returns its results
// if one of them recovers.
func (fr *Frame) unwind() []reflect.Value {
	for len(fr.defers) > 0 {
		p := fr.Thread.Try(fr.runLastDefer)
		if p != nil && (fr.panic == nil || fr.panic.Fatal == nil) {
			fr.panic = p
		}
	}
	if fr.panic != nil {
		return nil
	}
	out := make([]reflect.Value, len(fr.code.Results))
	for i, typ := range fr.code.Results {
		out[i] = reflect.New(typ).Elem()
		if i < len(fr.results) && fr.results[i].IsValid() {
			out[i].Set(Fit(fr.results[i].Elem(), typ))
		}
	}
	return out
}

// SetResult records the variable that holds result i after a recovery.
func (fr *Frame) SetResult(i int, pointer reflect.Value) {
	if fr.results == nil {
		fr.results = make([]reflect.Value, len(fr.code.Results))
	}
	fr.results[i] = pointer
}

// Defer adds a deferred call. If direct is set, the first function of a cell
// that it reaches is the deferred function itself, and may recover.
func (fr *Frame) Defer(call func(*Thread), direct bool) {
	fr.defers = append(fr.defers, func(t *Thread) {
		if direct {
			t.deferrer = fr
		}
		call(t)
	})
}

// RunDefers runs the deferred calls of a frame that is about to return.
func (fr *Frame) RunDefers() {
	for len(fr.defers) > 0 {
		fr.runLastDefer()
	}
}

func (fr *Frame) runLastDefer() {
	t, last := fr.Thread, len(fr.defers)-1
	call := fr.defers[last]
	fr.defers = fr.defers[:last]
	t.deferredDepth++
	defer func() { t.deferredDepth, t.deferrer = t.deferredDepth-1, nil }()
	call(t)
}

// Recover is the built-in recover.
func (fr *Frame) Recover() any {
	owner := fr.deferrer
	if owner == nil || owner.panic == nil || owner.panic.Fatal != nil {
		return nil
	}
	value := owner.panic.Value
	owner.panic = nil
	return value
}
