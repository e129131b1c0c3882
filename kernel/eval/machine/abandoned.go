package machine

import (
	"context"
	"reflect"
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

// unknownCall stands for a func value, or a function that is called without the bridge.
var unknownCall = &CompiledCall{Name: "compiled code"}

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
		switch call := t.calling.Load(); {
		case call == nil:
			found = unknownCall
		case !call.Harmless:
			return call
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
