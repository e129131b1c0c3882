package eval

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/lower"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/syntax"
)

// GoVersion is the release of Go whose language and standard library cells have,
// such as "1.26". A later one may have built the kernel.
const GoVersion = library.GoRelease

// A Console is where the standard streams of cells lead.
type Console = bridge.Console

// A Session is the state of one notebook.
type Session struct {
	// Policy says when the functions that are compiled from now on move from yaegi to machine code.
	Policy lower.Policy

	machine  *machine.Machine
	universe *dyn.Universe
	bridge   *bridge.Bridge
	// sayIfOnlyYaegi warns, once, if machine code cannot run.
	sayIfOnlyYaegi func()

	// mu is held while compiling or changing names, never while a cell runs.
	mu         sync.Mutex
	library    *library.Library
	names      *scope
	functions  map[string]*function // those with names, by key
	tableTypes tableTypes
	lastID     int
	lastCell   int
}

// NewSession returns an empty notebook whose cells can import the catalog.
func NewSession(catalog library.Catalog, console Console) *Session {
	s := &Session{library: library.New(catalog), names: newScope(nil), functions: map[string]*function{}, tableTypes: tableTypes{}}
	s.machine = &machine.Machine{
		Describe: func(value any) string { return format.Sprint(value) },
		Report:   func(p *machine.Panic) { fmt.Fprintln(console.Stderr(), runError(p)) },
	}
	s.universe = &dyn.Universe{Machine: s.machine, Adapters: sync.OnceValue(catalog.Adapters), Format: format.Value}
	s.bridge = bridge.New(s.universe, console, catalog.Extensions...)
	s.sayIfOnlyYaegi = sync.OnceFunc(func() {
		if err := jit.Available(); err != nil {
			fmt.Fprintf(console.Stderr(), "yaegi runs everything, so loops are hundreds of times slower: %v.\n", err)
		}
	})
	s.universe.Export = s.bridge.Export
	s.universe.Compiled = func(receiver reflect.Type, name string) machine.Callable { return s.bridge.Method(receiver, name).Call }
	return s
}

// Run runs a cell, which messages call by its label. The end of ctx interrupts
// it. If its last expression has a value to display, show is called with it, on
// the cell's goroutine. Any error is an *Error.
//
// Cells must be run one at a time. A cell first waits for any compiled code that
// an interrupt could not stop, unless ctx is from [WithoutWaiting].
func (s *Session) Run(ctx context.Context, label, code string, show func(value any)) error {
	if err := s.awaitAbandoned(ctx); err != nil {
		return err
	}
	calls, err := s.prepare(&machine.Source{Label: label, Text: strings.TrimPrefix(code, "\uFEFF")}, show)
	if err != nil {
		return err
	}
	s.sayIfOnlyYaegi()
	return s.execute(ctx, func(t *machine.Thread) {
		for _, call := range calls {
			call(t, nil)
		}
	})
}

// Do calls f as if it were a cell, so that it can call the functions of cells.
func (s *Session) Do(ctx context.Context, f func()) error {
	if err := s.awaitAbandoned(ctx); err != nil {
		return err
	}
	return s.execute(ctx, func(*machine.Thread) { f() })
}

func (s *Session) execute(ctx context.Context, body func(*machine.Thread)) error {
	if p := s.machine.Execute(ctx, body); p != nil {
		return runError(p)
	}
	return nil
}

// prepare compiles a cell and, if that succeeds, declares all but its variables.
func (s *Session) prepare(source *machine.Source, show func(any)) (calls []machine.Callable, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer catchInternal(&err)
	s.lastCell++
	c, err := syntax.Parse(s.lastCell, source)
	if err != nil {
		return nil, syntaxError(err)
	}
	e, err := s.compile(c, show)
	if err != nil {
		return nil, err
	}
	for _, u := range e.units {
		u.install()
	}
	e.pending.commit()
	s.machine.Invalidate()
	return e.calls, nil
}

// define declares variables, once the statement that sets them has completed.
func (s *Session) define(variables []*decl) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range variables {
		s.names.add(d)
	}
	s.machine.Invalidate()
}

// catchInternal, when deferred, keeps a fault of the compiler from ending the
// kernel.
func catchInternal(err *error) {
	if failure := recover(); failure != nil {
		*err = &Error{Kind: CompileError, Message: fmt.Sprintf("internal error in the kernel's compiler: %v\n%s", failure, debug.Stack())}
	}
}

// Context returns the context of the code that calls it, which an interrupt or
// a fatal error cancels.
func (s *Session) Context() context.Context { return s.machine.Context() }

// StopGoroutines interrupts the goroutines that cells have left running.
func (s *Session) StopGoroutines() { s.machine.StopGoroutines() }

// Fail ends the cell that calls it with an error that it cannot recover from.
func Fail(err error) { machine.Abort(err) }

// Packages returns the paths that cells can import, sorted.
func (s *Session) Packages() []string { return s.library.Paths() }

// Reset forgets all that cells have declared, and stops their goroutines.
func (s *Session) Reset() {
	s.machine.StopGoroutines()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.names, s.functions, s.tableTypes = newScope(nil), map[string]*function{}, tableTypes{}
	s.machine.Invalidate()
}
