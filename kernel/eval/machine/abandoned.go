package machine

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// quietWait is long enough for the goroutines of a stopped run to finish their
// deferred calls, which is not worth a message.
const quietWait = 2 * cleanupTime

// A CompiledCall describes a compiled function. An interrupt cannot stop one, so
// it may outlive its cell.
type CompiledCall struct {
	Name string
	// Harmless is set if it can change nothing that a later cell could see.
	Harmless bool
}

// UnknownCall stands for a func value, or a function that is called without the bridge.
var UnknownCall = &CompiledCall{Name: "compiled code"}

// numbered holds the calls that have a Number, from 1 on.
var numbered = struct {
	sync.Mutex
	calls   []*CompiledCall
	numbers map[CompiledCall]uint64
}{calls: []*CompiledCall{nil}, numbers: map[CompiledCall]uint64{}}

// Number returns an integer that stands for the call, since machine code stores no pointers.
func (c *CompiledCall) Number() uint64 {
	numbered.Lock()
	defer numbered.Unlock()
	if numbered.numbers[*c] == 0 {
		numbered.numbers[*c], numbered.calls = uint64(len(numbered.calls)), append(numbered.calls, c)
	}
	return numbered.numbers[*c]
}

func numberedCall(n uint64) *CompiledCall {
	numbered.Lock()
	defer numbered.Unlock()
	return numbered.calls[n]
}

// CallCompiled invokes f, which call describes, and then polls.
func (t *Thread) CallCompiled(call *CompiledCall, f reflect.Value, args []reflect.Value) []reflect.Value {
	defer t.calling.Store(t.calling.Swap(call))
	out := Invoke(f, args)
	t.Poll()
	return out
}

// abandonedCall returns a call that a stopped run is still making and that may
// write, or nil.
func (m *Machine) abandonedCall() (found *CompiledCall) {
	if !m.stoppedMayRun.Swap(false) {
		return nil
	}
	for _, value := range threads.Range {
		t := value.(*Thread)
		if t.run.machine != m || !t.Stopped() {
			continue
		}
		m.stoppedMayRun.Store(true)
		known := false
		for _, call := range []*CompiledCall{numberedCall(atomic.LoadUint64(&t.direct)), t.calling.Load()} {
			if known = known || call != nil; call != nil && !call.Harmless {
				return call
			}
		}
		if !known {
			found = UnknownCall
		}
	}
	return found
}

// AwaitAbandoned waits until no stopped run can write any more, or until ctx
// ends. If that takes a while, it tells announce the name of what it waits for.
func (m *Machine) AwaitAbandoned(ctx context.Context, announce func(name string)) error {
	start, announced := time.Now(), false
	for call := m.abandonedCall(); call != nil; call = m.abandonedCall() {
		if !announced && time.Since(start) > quietWait {
			announce(call.Name)
			announced = true
		}
		select {
		case <-ctx.Done():
			return ErrInterrupted
		case <-time.After(min(time.Since(start), cleanupTime)): // Most waits are over in microseconds.
		}
	}
	return nil
}
