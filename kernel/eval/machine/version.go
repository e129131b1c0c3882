package machine

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"metrolab/kernel/eval/jit/exec"
)

// A Compiler makes the machine code of a routine.
type Compiler interface {
	// Compile fills in the exported fields of a version.
	Compile(Request, *Version) error
}

// A Request asks for machine code for a call that is about to begin.
type Request struct {
	Thread *Thread
	// Pointers are those that the call is given, from which the compiler may guess at later calls.
	Pointers []unsafe.Pointer
	Segment  int
	// BatchDim, if not 0, asks for a realfunc.Func.Batch of a function with so many float64 parameters. It
	// takes the captured variables, the batch and its size. The Code is left nil if that would not pay.
	BatchDim int
	// Shared is set if other cells may run, and define names, while the code does. Otherwise
	// names keep their meanings until it returns.
	Shared bool
	// Settle is set if it may rest on the values that func variables have when it is entered.
	Settle bool
}

// A Version is machine code, with what it assumes about the notebook.
type Version struct {
	Code *exec.Code
	// Places are numbered from 1.
	Places []Place
	// Inlined holds, for each function whose code is part of it, the test that calls would still reach that code.
	Inlined []func() bool
	// Settled lists the func variables that must have these values when it is entered.
	Settled []Settled
	// Notes say what is dear in its loops, or quick.
	Notes []Note

	machine  *Machine
	epoch    uint64 // the last at which Inlined was right. Machine code reads it too.
	outdated atomic.Bool
}

// A Place is a position in a function, which may have been inlined.
type Place struct {
	Func string
	Site *Site // nil in library code
	// Caller is the place of the call that was inlined, or 0. Depth counts such calls.
	Caller, Depth int
}

// Settled is the address of a func variable, with the word that it held.
type Settled struct {
	Variable *unsafe.Pointer
	Value    unsafe.Pointer
}

// A Note says something of a place, as the predicate of a sentence.
type Note struct {
	Place int
	Text  string
}

// Epochs returns two words that are equal as long as nothing need be asked of [Version.IsCurrent].
func (v *Version) Epochs() (own, machine *uint64) { return &v.epoch, &v.machine.epoch }

// IsCurrent reports whether the inlined functions still have the same code.
func (v *Version) IsCurrent() bool {
	epoch := v.machine.Epoch()
	if atomic.LoadUint64(&v.epoch) == epoch {
		return true
	}
	if v.outdated.Load() || slices.ContainsFunc(v.Inlined, func(holds func() bool) bool { return !holds() }) {
		v.outdated.Store(true)
		return false
	}
	atomic.StoreUint64(&v.epoch, epoch)
	return true
}

// holds reports whether the settled variables have their values. The code might not have read
// them, so this read is no race of the cell's.
//
//go:norace
func (v *Version) holds() bool {
	for _, s := range v.Settled {
		if *s.Variable != s.Value {
			return false
		}
	}
	return true
}

// maxMisses is the number of compilations that changes of func variables may cause.
const maxMisses = 8

// shared is the Shared of the thread's requests. Cells run one at a time, and a private copy serves one call.
func (t *Thread) shared() bool { return !t.main && !t.private }

// version returns machine code that fits the notebook, for a call with these pointers.
func (r *Routine) version(t *Thread, pointers unsafe.Pointer) *Version {
	kept := &r.versions[0]
	if t.shared() {
		kept = &r.versions[1]
	}
	if v := kept.Load(); v != nil && atomic.LoadUint64(&v.epoch) == v.machine.Epoch() && v.holds() {
		return v
	}
	return r.renew(kept, t, pointers)
}

func (r *Routine) renew(kept *atomic.Pointer[Version], t *Thread, pointers unsafe.Pointer) *Version {
	r.mu.Lock()
	defer r.mu.Unlock()
	if v := kept.Load(); v != nil && v.IsCurrent() {
		if v.holds() {
			return v
		}
		r.misses++
	}
	request := r.request(t, pointers)
	request.Settle = request.Settle && r.misses < maxMisses
	v := r.compile(request)
	kept.Store(v)
	return v
}

// request is for a call with these pointers.
func (r *Routine) request(t *Thread, pointers unsafe.Pointer) Request {
	_, n := CountWords(r.Params...)
	request := Request{Thread: t, Shared: t.shared(), Settle: !t.shared()}
	for x := NewExchange(nil, pointers); len(request.Pointers) <= n; {
		request.Pointers = append(request.Pointers, *x.NextPointer())
	}
	return request
}

func (r *Routine) compile(request Request) *Version {
	t := request.Thread
	v := &Version{machine: t.run.machine, epoch: t.run.machine.Epoch()}
	if err := r.Compiler.Compile(request, v); err != nil {
		t.Fatal(err)
	}
	return v
}

// Describe returns the machine code that a closure has or would get, for a call from a cell.
func (r *Routine) Describe(t *Thread, c *Closure) *Version {
	if v := r.versions[0].Load(); v != nil && v.IsCurrent() {
		return v
	}
	var pointers [MaxExchanged + 1]unsafe.Pointer
	pointers[0] = c.captured
	return r.compile(r.request(t, unsafe.Pointer(&pointers)))
}
