package machine

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
)

// A Source is the text of a cell.
type Source struct {
	Label string // such as "cell 3"
	Text  string
}

// A Site is a place in a cell.
type Site struct {
	Source *Source
	Offset int // in bytes
}

// A Call is one line of a traceback.
type Call struct {
	Func string
	Site Site
}

// A Panic is a panic or a fatal error on its way up the stack.
type Panic struct {
	// Value is the argument of panic.
	Value any
	// Fatal is set when the cell cannot recover.
	Fatal error
	// Message describes the value or the fatal error, once nobody has recovered.
	Message string
	// Trace holds the calls in cells, innermost first. Omitted calls are
	// missing after the first TraceHead.
	Trace   []Call
	Omitted int
	// Goroutine is set if the failure was not on the cell's own goroutine.
	Goroutine bool

	traced bool // Trace has been taken.
	goexit bool // It ends a goroutine without a failure.
}

// A traceback keeps this many of the innermost and outermost calls.
const (
	TraceHead = 10
	traceTail = 4
)

var errGoexit = errors.New("runtime.Goexit")

// Error lets compiled code that recovers the panic print it.
func (p *Panic) Error() string {
	if p.Fatal != nil {
		return p.Fatal.Error()
	}
	return fmt.Sprint(p.Value)
}

// Raise is the built-in panic.
func Raise(value any) {
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&Panic{Value: value})
}

// catch, when deferred, stores any panic in *dst and removes the frames above top.
func (t *Thread) catch(dst **Panic, top *Frame, depth int) {
	if value := recover(); value != nil {
		*dst = t.traced(value)
		t.top, t.depth = top, depth
		atomic.StoreUint64(&t.direct, 0)
	}
}

// traced returns a recovered value as a Panic with a traceback.
func (t *Thread) traced(value any) *Panic {
	p, ok := value.(*Panic)
	if !ok {
		p = &Panic{Value: value}
	}
	t.trace(p)
	return p
}

func (t *Thread) trace(p *Panic) {
	// A run that has failed reports its first failure. To trace again at each level
	// of compiled code that swallows the panic would take quadratic time.
	if _, repeatsFailure := errors.AsType[*Panic](p.Fatal); p.traced || repeatsFailure {
		return
	}
	p.traced = true
	for fr := t.top; fr != nil; fr = fr.parent {
		for name, site := range fr.calls {
			if len(p.Trace) == TraceHead+traceTail {
				p.Trace = append(p.Trace[:TraceHead], p.Trace[TraceHead+1:]...)
				p.Omitted++
			}
			p.Trace = append(p.Trace, Call{name, *site})
		}
	}
}

// A RuntimeError is a run-time panic, with the text that Go gives it.
type RuntimeError string

// Error returns the text.
func (e RuntimeError) Error() string { return string(e) }

// RuntimeError marks the type as a runtime.Error.
func (RuntimeError) RuntimeError() {}

// Errorf returns a RuntimeError whose text begins with "runtime error: ".
func Errorf(format string, args ...any) RuntimeError {
	return RuntimeError("runtime error: " + fmt.Sprintf(format, args...))
}

// IndexError is the panic of an index that is not below the length.
func IndexError[I int | uint64](index I, length int) RuntimeError {
	if index < 0 {
		return Errorf("index out of range [%d]", index)
	}
	return Errorf("index out of range [%d] with length %d", index, length)
}

// The run-time panics that carry no values.
const (
	ErrNil    RuntimeError = "runtime error: invalid memory address or nil pointer dereference"
	ErrDivide RuntimeError = "runtime error: integer divide by zero"
	ErrShift  RuntimeError = "runtime error: negative shift amount"
)

// Unsupported is the refusal of valid Go that cells cannot run faithfully.
type Unsupported string

// Error says what is unsupported.
func (u Unsupported) Error() string { return "unsupported in a cell: " + string(u) }

// Refuse ends the calling goroutine's run with an Unsupported error.
func Refuse(format string, args ...any) {
	Abort(Unsupported(fmt.Sprintf(format, args...)))
}

// Abort is [Thread.Fatal] on the calling goroutine.
func Abort(err error) {
	if t := Current(); t != nil {
		t.Fatal(err)
	}
	panic(err)
}
