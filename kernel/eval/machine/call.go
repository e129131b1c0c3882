package machine

import (
	"reflect"
	"sync/atomic"
)

// MaxDepth is the limit on nested calls of the functions of cells.
const MaxDepth = 100_000

// stackSegment is the number of nested calls on one goroutine. A call through
// yaegi takes 7 kB of stack, and a stack of 1 GB would end the process.
const stackSegment = 4096

// deepCalls is the depth from which [Code.Deep] runs. Up to it, the calls through
// yaegi take 2 MB of stack.
const deepCalls = 256

// A Func is a function of a cell. Its code is replaced when a name that it
// uses is redefined, so those who hold the Func never run stale code.
type Func struct {
	// Keep returns the function that stays with this one's present definition.
	Keep func() *Func

	machine *Machine
	refresh func() (*Code, error)
	state   atomic.Pointer[funcState]
	plain   Closure // the function with no captured variables
}

type funcState struct {
	code  *Code
	epoch uint64
}

// Code is one compilation of a function.
type Code struct {
	Name string
	// Body takes the parameters, followed by the captured variables.
	Body func(fr *Frame, args []reflect.Value) []reflect.Value
	// Results are the types of the results.
	Results []reflect.Type
	// Wrapper marks a function that only forwards to a method. It does not
	// stand between a deferred method and the panic that this may recover.
	Wrapper bool
	// Forwards is the cell's method to which a wrapper forwards, if it is known.
	Forwards *Func
	// Renders marks a method such as String, which compiled code calls on the
	// values that it prints, encodes or shows.
	Renders bool

	// Routine is set if the function was compiled to closures. Otherwise
	// Interpreted says why it was left to yaegi.
	Routine     *Routine
	Interpreted string
	// Deep is the same function as a routine, if it was left to yaegi and could be
	// part of a recursion. That takes a tenth of the stack.
	Deep *Code
	// Purity is set only for a routine.
	Purity *Purity
}

// AtDepthOf returns the form of the code that suits the thread's next call.
func (c *Code) AtDepthOf(t *Thread) *Code {
	if c.Deep != nil && t.depth >= deepCalls {
		return c.Deep
	}
	return c
}

// NewFunc returns a function that asks refresh for its code when it is first
// called, and again after each [Machine.Invalidate].
func (m *Machine) NewFunc(refresh func() (*Code, error)) *Func {
	f := &Func{machine: m, refresh: refresh}
	f.plain.Func = f
	return f
}

// Code returns the code that fits the notebook as it is now.
func (f *Func) Code(t *Thread) *Code {
	epoch := f.machine.epoch.Load()
	if s := f.state.Load(); s != nil && s.epoch == epoch {
		return s.code
	}
	code, err := f.refresh()
	if err != nil {
		t.Fatal(err)
	}
	f.state.Store(&funcState{code, epoch})
	return code
}

// A Frame is one call of a function.
type Frame struct {
	Thread *Thread
	// Site is the place that the call has reached. It is nil in library code.
	Site *Site

	code     *Code
	parent   *Frame
	deferrer *Frame // the frame that deferred this call
	defers   []func(*Thread)
	panic    *Panic
	results  []reflect.Value // pointers to the result variables

	recursion *recursion
}

// Site returns the place in a cell that the thread has reached, or nil.
func (t *Thread) Site() *Site {
	for fr := t.top; fr != nil; fr = fr.parent {
		if fr.Site != nil {
			return fr.Site
		}
	}
	return nil
}

// FatalAt is [Thread.Fatal] for a statement of the named function. The traceback
// has it even if it is a go statement, whose goroutine has no calls.
func (t *Thread) FatalAt(function string, site *Site, err error) {
	if t.top == nil {
		t.top = &Frame{Thread: t, Site: site, code: &Code{Name: function}}
	}
	t.Fatal(err)
}

// Call calls the function. It is a [Callable].
func (f *Func) Call(t *Thread, args []reflect.Value) []reflect.Value {
	deferrer := t.deferrer
	t.deferrer = nil
	t.Poll()
	code := f.Code(t).AtDepthOf(t)
	t.checkDepth(code)
	fr := &Frame{Thread: t, code: code, parent: t.top, deferrer: deferrer}
	if code.Wrapper {
		t.deferrer = deferrer
	}
	if code.Renders && t.depth >= watchedDepth {
		fr.watchRecursion(args[0])
	}
	depth := t.depth
	t.top, t.depth = fr, depth+1
	var out []reflect.Value
	if t.depth-t.stackBase < stackSegment {
		out = fr.complete(args)
	} else {
		out = fr.completeOnNewStack(args)
	}
	t.top, t.depth, t.deferrer = fr.parent, depth, nil
	if fr.panic != nil {
		// Panicking afresh in each frame keeps unwinding linear in the depth.
		panic(fr.panic)
	}
	return out
}

func (t *Thread) checkDepth(code *Code) {
	if t.depth >= MaxDepth {
		t.overflow(code, MaxDepth)
	}
}

// complete runs the body and, if that panics, the deferred calls.
func (fr *Frame) complete(args []reflect.Value) []reflect.Value {
	out := fr.run(args)
	if fr.panic != nil {
		t := fr.Thread
		outer := t.panicking // if this is a deferred call of a frame that panics
		t.setPanicking(true)
		out = fr.unwind()
		t.setPanicking(fr.panic != nil || outer && t.cleaning > 0)
	}
	return out
}

func (fr *Frame) completeOnNewStack(args []reflect.Value) []reflect.Value {
	t, out := fr.Thread, make(chan []reflect.Value)
	defer func(base int) { t.stackBase = base }(t.stackBase)
	t.stackBase = t.depth
	go func() {
		defer t.adopt()()
		out <- fr.complete(args)
	}()
	return <-out
}

func (fr *Frame) run(args []reflect.Value) []reflect.Value {
	defer fr.Thread.catch(&fr.panic, fr, fr.Thread.depth)
	return fr.code.Body(fr, args)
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
	t.cleaning++
	defer func() { t.cleaning, t.deferrer = t.cleaning-1, nil }()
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
