package machine

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// HotCalls is the number of calls after which a function moves from yaegi to machine code. By then
// yaegi has taken about as long as the compiler will.
const HotCalls = 20

// MaxExchanged bounds the scalars, and the pointers, among the parameters or the results of a routine.
const MaxExchanged = 1024

// A Routine is a function that can run as machine code, which is compiled when it is first needed.
// Its first pointer is the array of its captured variables, and the words of its parameters follow.
type Routine struct {
	Params, Results []*Shape
	Compiler        Compiler
	// Eager is set if it is machine code from its first call.
	Eager bool
	// Defers is set if the function defers or recovers, and so needs [Func.Call].
	Defers bool
	// Segmented is set for the statements of a cell. Each segment is compiled when it is reached, so that
	// it sees what those before it have defined. It returns the number of the next one, or 0.
	Segmented bool

	calls atomic.Int32

	mu       sync.Mutex // is held while compiling
	versions [2]atomic.Pointer[Version]
	batch    atomic.Pointer[Version]
	misses   int // the versions that were given up because a func variable had changed
}

// countCall counts a call, and reports whether it should run as machine code.
func (r *Routine) countCall() bool { return r.IsHot() || r.calls.Add(1) > HotCalls }

// IsHot reports whether the function has moved to machine code.
func (r *Routine) IsHot() bool { return r.Eager || r.calls.Load() > HotCalls }

// call is the body of a [Code].
func (r *Routine) call(fr *Frame, args []reflect.Value) []reflect.Value {
	if r.Segmented {
		for segment := r.runSegment(fr, 0); segment != 0; segment = r.runSegment(fr, segment) {
		}
		return nil
	}
	const few = 16
	inScalars, inPointers := CountWords(r.Params...)
	outScalars, outPointers := CountWords(r.Results...)
	if max(inScalars, inPointers+1, outScalars, outPointers) > few {
		return r.callWithMany(fr, args)
	}
	var scalars [few]int64
	var pointers [few]unsafe.Pointer
	return r.callThrough(fr, args, unsafe.Pointer(&scalars), unsafe.Pointer(&pointers))
}

//go:noinline
func (r *Routine) callWithMany(fr *Frame, args []reflect.Value) []reflect.Value {
	var scalars [MaxExchanged]int64
	var pointers [MaxExchanged + 1]unsafe.Pointer
	return r.callThrough(fr, args, unsafe.Pointer(&scalars), unsafe.Pointer(&pointers))
}

func (r *Routine) callThrough(fr *Frame, args []reflect.Value, scalars, pointers unsafe.Pointer) []reflect.Value {
	x := NewExchange(scalars, pointers)
	*x.NextPointer() = capturedBlock(args[len(r.Params):])
	for i, s := range r.Params {
		x.PutValue(s, args[i])
	}
	fr.version = r.version(fr.Thread, pointers)
	if extra := fr.version.Code.Stack() / usualStack; extra > 0 {
		fr.Thread.stackBase -= extra
		defer func() { fr.Thread.stackBase += extra }()
	}
	fr.version.Code.Run(unsafe.Pointer(fr), scalars, pointers)
	x = NewExchange(scalars, pointers)
	out := make([]reflect.Value, len(r.Results))
	for i, s := range r.Results {
		out[i] = x.TakeValue(s)
	}
	return out
}

func (r *Routine) runSegment(fr *Frame, segment int) (next int) {
	var captured unsafe.Pointer
	request := r.request(fr.Thread, unsafe.Pointer(&captured))
	request.Segment = segment
	fr.Position = Position{version: r.compile(request)}
	fr.version.Code.Run(unsafe.Pointer(fr), unsafe.Pointer(&next), unsafe.Pointer(&captured))
	return next
}

// Enter is the short form of [Func.Call], for machine code. The arrays hold what the routine of f takes,
// and then its results. Enter does nothing, and reports false, if the call needs the long form.
//
// A panic leaves its frame on the thread, where the traceback finds it, and whoever catches the panic removes it.
func (t *Thread) Enter(f *Func, scalars, pointers unsafe.Pointer) bool {
	code := f.Code(t)
	r := code.Routine
	if r == nil || r.Defers || !r.IsHot() || t.depth-t.stackBase >= stackSegment {
		return false
	}
	t.Poll()
	outer, depth, v := t.depth, t.depthOfCall(code), r.version(t, pointers)
	if v.Code.Stack() >= usualStack {
		return false
	}
	fr := t.frameAt(depth)
	fr.code, fr.parent, fr.version, fr.place = code, t.top, v, 0
	t.top, t.depth, t.deferrer = fr, depth+1, nil
	v.Code.Run(unsafe.Pointer(fr), scalars, pointers)
	t.top, t.depth = fr.parent, outer
	return true
}

func (t *Thread) frameAt(depth int) *Frame {
	if i := depth - t.firstDepth; i < len(t.frames) && t.frames[i] != nil {
		return t.frames[i]
	}
	return t.newFrameAt(depth - t.firstDepth)
}

func (t *Thread) newFrameAt(i int) *Frame {
	t.frames = append(t.frames, make([]*Frame, max(0, i+1-len(t.frames)))...)
	t.frames[i] = &Frame{Thread: t}
	return t.frames[i]
}

// Fail raises a panic for machine code that has reached a place.
func (fr *Frame) Fail(place int, err RuntimeError) {
	fr.place = place
	panic(err)
}

// The offsets of what machine code reads and writes in the types of this package.
const (
	FrameThread     = unsafe.Offsetof(Frame{}.Thread)
	FramePlace      = unsafe.Offsetof(Frame{}.Position) + unsafe.Offsetof(Position{}.place)
	ThreadRun       = unsafe.Offsetof(Thread{}.run)
	ThreadDirect    = unsafe.Offsetof(Thread{}.direct)
	ThreadRecent    = unsafe.Offsetof(Thread{}.recent)
	RunStopped      = unsafe.Offsetof(Run{}.stopped)
	ClosureFunc     = unsafe.Offsetof(Closure{}.Func)
	ClosureValue    = unsafe.Offsetof(Closure{}.value)
	ClosureCaptured = unsafe.Offsetof(Closure{}.captured)
)

// The closure behind a func value at the address a, if the thread has called it lately, is number
// a >> RecentShift & RecentMask at ThreadRecent.
const (
	RecentShift = 4
	RecentMask  = recentClosures - 1
)
