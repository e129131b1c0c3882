package jupyter

import (
	"slices"
	"sync"
	"time"
)

// maxHeld is how many displays may await an update before their updater waits.
const maxHeld = 256

type update struct {
	id     string
	bundle Bundle
	parent *message
}

// An updater throttles the updates of displays. It publishes them in rounds,
// the first at once, and keeps only the newest of each display in between. One
// serves the whole kernel, because any cell may update any display.
type updater struct {
	iopub *publisher

	sending sync.Mutex // held for a round, so that rounds cannot overtake

	mu      sync.Mutex
	held    []update
	running bool
}

func (u *updater) hold(next update) {
	u.mu.Lock()
	if i := slices.IndexFunc(u.held, func(h update) bool { return h.id == next.id }); i >= 0 {
		u.held[i] = next
	} else {
		u.held = append(u.held, next)
	}
	full := len(u.held) >= maxHeld
	if !u.running {
		u.running = true
		go u.run()
	}
	u.mu.Unlock()
	if full {
		u.flush()
	}
}

// run publishes rounds until one would be empty.
func (u *updater) run() {
	for more := true; more; {
		u.flush()
		time.Sleep(u.iopub.limits.update)
		u.mu.Lock()
		more = len(u.held) > 0
		u.running = more
		u.mu.Unlock()
	}
}

// flush returns once every update held so far has been published.
func (u *updater) flush() {
	u.sending.Lock()
	defer u.sending.Unlock()
	u.mu.Lock()
	round := u.held
	u.held = nil
	u.mu.Unlock()
	for _, h := range round {
		content := Encode(displayContent{h.bundle.wire(), transient{h.id}})
		u.iopub.publish(u.iopub.session.message(string(UpdateEvent), h.parent, content))
	}
}
