package par

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long a goroutine polls before it sleeps or ends. Waking a thread takes some 50 µs, as
// long as many loops of a solver do, and they follow each other closely.
const linger = 200 * time.Microsecond

// A loop is a call of [With] that other goroutines may help with.
type loop struct {
	*pool
	task    func() func(int) error // makes the state of one helper
	helpers atomic.Int32           // that are at work
	asleep  atomic.Bool            // whether the caller has stopped polling for them
}

var (
	// lingering counts the helpers that are polling calls, less the loops that are on their way there.
	lingering atomic.Int32
	calls     = make(chan *loop, 256)
)

// claim takes one from lingering, if it can.
func claim() bool {
	for {
		n := lingering.Load()
		if n == 0 || lingering.CompareAndSwap(n, n-1) {
			return n > 0
		}
	}
}

// Ready reports whether a helper is at hand, so that even a loop of some 10 µs is worth sharing.
func Ready() bool { return lingering.Load() > 0 }

var (
	epoch = time.Now()
	// crowdedUntil is the time, since epoch, before which nothing polls.
	crowdedUntil atomic.Int64
)

// poll reports whether a condition comes to hold within linger. A goroutine that loses its processor
// meanwhile shows that other work wants it, and then none polls for many times as long.
func poll(holds func() bool) bool {
	const lost, restPerLoss, longestRest = 2 * time.Millisecond, 30, time.Second // empirical
	start := time.Since(epoch)
	for start >= time.Duration(crowdedUntil.Load()) {
		held, spent := holds(), time.Since(epoch)-start
		if spent > lost {
			crowdedUntil.Store(int64(start + min(restPerLoss*spent, longestRest)))
		}
		if held || spent > linger {
			return held
		}
	}
	return false
}

// invite gets one helper to look at the loop, perhaps only once it has ended.
func (l *loop) invite() {
	if claim() {
		calls <- l
		return
	}
	go func() {
		// A caller that sleeps is woken on this processor, and must not be kept waiting.
		for l != nil && l.help() {
			l = nextLoop()
		}
	}()
}

// nextLoop lingers, and returns nil if no loop calls.
func nextLoop() (l *loop) {
	received := func() bool {
		select {
		case l = <-calls:
		default:
		}
		return l != nil
	}
	if int(lingering.Add(1)) < runtime.GOMAXPROCS(0) && poll(received) || claim() {
		return l
	}
	return <-calls // a loop has counted on this helper
}

// help runs tasks, if any are left. It reports whether the caller is still awake.
func (l *loop) help() (awake bool) {
	l.mu.Lock()
	if l.next.Load() >= l.limit.Load() {
		l.mu.Unlock()
		return true
	}
	l.wg.Add(1)
	l.helpers.Add(1)
	l.mu.Unlock()
	defer func() { // in this order, so that a caller that polls does not then sleep
		l.wg.Done()
		l.helpers.Add(-1)
	}()
	l.workAside(new(int64), l.task())
	return !l.asleep.Load()
}

// wait returns when the helpers have ended their tasks. No task may be left, so that no more can join.
func (l *loop) wait() {
	l.mu.Lock() // one that saw a task is counted by now
	busy := l.helpers.Load() > 0
	l.mu.Unlock()
	if busy && !poll(func() bool { return l.helpers.Load() == 0 }) {
		l.asleep.Store(true)
		l.wg.Wait()
	}
}
