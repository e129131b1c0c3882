package bridge

import (
	"errors"
	"sync"
	"sync/atomic"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

func addSync(t Table) {
	t["sync.Mutex.Lock"] = func(m *sync.Mutex) { mutex{m}.Lock() }
	t["sync.Mutex.Unlock"] = func(m *sync.Mutex) { mutex{m}.Unlock() }
	t["sync.RWMutex.Lock"] = func(m *sync.RWMutex) { rwMutex{m}.Lock() }
	t["sync.RWMutex.TryLock"] = func(m *sync.RWMutex) bool { return rwMutex{m}.TryLock() }
	t["sync.RWMutex.Unlock"] = func(m *sync.RWMutex) { rwMutex{m}.Unlock() }
	t["sync.RWMutex.RLock"] = func(m *sync.RWMutex) { readLock{m}.Lock() }
	t["sync.RWMutex.RUnlock"] = func(m *sync.RWMutex) { readLock{m}.Unlock() }
	t["sync.RWMutex.RLocker"] = func(m *sync.RWMutex) sync.Locker { return readLock{m} }
	t["sync.WaitGroup.Wait"] = func(wg *sync.WaitGroup) {
		wait(wg.Wait, func() {})
		machine.Current().Settle()
	}
	t["sync.WaitGroup.Go"] = func(wg *sync.WaitGroup, f func()) {
		t := machine.Current()
		t.Poll()
		wg.Add(1)
		t.Go(func(t *machine.Thread) {
			defer wg.Done()
			f()
		})
	}
	t["sync.Cond.Wait"] = func(c *sync.Cond) {
		wait(c.Wait, func() {
			c.L.Unlock()
			c.Signal() // It was meant for a goroutine that still waits.
		})
	}
}

// addAtomicValue keeps the rule that a Value holds one type. To package atomic
// all boxes have the same.
func addAtomicValue(t Table) {
	check := func(operation string, v *atomic.Value, x any) {
		if old := v.Load(); old != nil && x != nil && dyn.Unbox(old).T != dyn.Unbox(x).T {
			panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
		}
	}
	t["sync/atomic.Value.Store"] = func(v *atomic.Value, x any) {
		check("store", v, x)
		v.Store(x)
	}
	t["sync/atomic.Value.Swap"] = func(v *atomic.Value, x any) any {
		check("swap", v, x)
		return v.Swap(x)
	}
	t["sync/atomic.Value.CompareAndSwap"] = func(v *atomic.Value, old, x any) bool {
		check("compare and swap", v, x)
		return v.CompareAndSwap(old, x)
	}
}

// wait makes a blocking call so that an interrupt can end the wait. If one
// does, undo runs when the call at last returns.
func wait(block, undo func()) {
	t := machine.Current()
	if t == nil {
		block()
		return
	}
	done, abandoned := make(chan any), t.Context().Done()
	go func() {
		failure := catchPanic(block)
		select {
		case done <- failure:
		case <-abandoned:
			if failure == nil {
				catchPanic(undo)
			}
		}
	}()
	if failure := machine.Await(t, done); failure != nil {
		panic(failure)
	}
}

func catchPanic(f func()) (failure any) {
	defer func() { failure = recover() }()
	f()
	return nil
}

// Unlocking a lock that is not held ends a Go process. The locks below check
// first, one at a time.
var unlocking struct {
	sync.Mutex
	writers map[*sync.RWMutex]bool
}

// release calls unlock unless free reports that nothing is locked.
func release(free func() bool, unlock func(), message string) {
	unlocking.Lock()
	defer unlocking.Unlock()
	if free() {
		machine.Abort(errors.New("sync: " + message))
	}
	unlock()
}

// isFree reports whether a lock could be taken, and leaves it as it was.
func isFree(try func() bool, unlock func()) bool {
	ok := try()
	if ok {
		unlock()
	}
	return ok
}

func guardLock(x any) any {
	switch m := x.(type) {
	case *sync.Mutex:
		return mutex{m}
	case *sync.RWMutex:
		return rwMutex{m}
	}
	return x
}

type mutex struct{ *sync.Mutex }

func (m mutex) WrappedValue() any { return m.Mutex }

func (m mutex) Lock() {
	if !m.TryLock() {
		wait(m.Mutex.Lock, m.Unlock)
	}
}

func (m mutex) Unlock() {
	release(func() bool { return isFree(m.TryLock, m.Mutex.Unlock) }, m.Mutex.Unlock, "unlock of unlocked mutex")
}

type rwMutex struct{ *sync.RWMutex }

func (m rwMutex) WrappedValue() any { return m.RWMutex }

func (m rwMutex) TryLock() bool {
	ok := m.RWMutex.TryLock()
	if ok {
		m.noteWriter()
	}
	return ok
}

func (m rwMutex) Lock() {
	if !m.TryLock() {
		wait(func() { m.RWMutex.Lock(); m.noteWriter() }, m.Unlock)
	}
}

func (m rwMutex) noteWriter() {
	unlocking.Lock()
	defer unlocking.Unlock()
	if unlocking.writers == nil {
		unlocking.writers = map[*sync.RWMutex]bool{}
	}
	unlocking.writers[m.RWMutex] = true
}

func (m rwMutex) Unlock() {
	release(func() bool { return isFree(m.TryRLock, m.RUnlock) }, func() {
		delete(unlocking.writers, m.RWMutex)
		m.RWMutex.Unlock()
	}, "Unlock of unlocked RWMutex")
}

type readLock struct{ m *sync.RWMutex }

func (r readLock) Lock() {
	if !r.m.TryRLock() {
		wait(r.m.RLock, r.Unlock)
	}
}

func (r readLock) Unlock() {
	release(func() bool { return unlocking.writers[r.m] || isFree(r.m.TryLock, r.m.Unlock) }, r.m.RUnlock, "RUnlock of unlocked RWMutex")
}
