package par

import (
	"errors"
	"sync"
	"sync/atomic"
)

// A pool hands out numbered tasks in order, and keeps the failure of the lowest-numbered one.
// Every earlier task still runs to its end, so that failure is the one that a plain loop would meet.
type pool struct {
	next  atomic.Int64 // the first task that no worker has taken
	limit atomic.Int64 // tasks from this one on are no longer wanted
	wg    sync.WaitGroup

	mu      sync.Mutex
	failure func() error // returns the error of task number limit, or raises its panic again
}

var errGoexit = errors.New("metro: a function ended its goroutine instead of returning")

func newPool(tasks int) *pool {
	p := new(pool)
	p.limit.Store(int64(tasks))
	return p
}

// work runs tasks until none is left. It keeps the number of the one under way in current.
func (p *pool) work(current *int64, run func(task int) error) {
	for *current = p.next.Add(1) - 1; *current < p.limit.Load(); *current = p.next.Add(1) - 1 {
		if err := run(int(*current)); err != nil {
			p.fail(*current, func() error { return err })
		}
	}
}

// start calls workAside on a new goroutine.
func (p *pool) start(current *int64, run func(task int) error) {
	p.wg.Go(func() { p.workAside(current, run) })
}

// workAside is work for a goroutine of this package. A panic there would end the process, so it
// becomes the failure of its task.
func (p *pool) workAside(current *int64, run func(task int) error) {
	returned := false
	defer func() {
		if value := recover(); value != nil {
			p.fail(*current, func() error { panic(value) })
		} else if !returned {
			p.fail(*current, func() error { return errGoexit })
		}
	}()
	p.work(current, run)
	returned = true
}

func (p *pool) fail(task int64, failure func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if task < p.limit.Load() {
		p.limit.Store(task)
		p.failure = failure
	}
}

// stop gives out no more tasks and waits for those under way. Deferring it ensures that no worker
// outlives a panic on the calling goroutine.
func (p *pool) stop() {
	p.mu.Lock()
	p.limit.Store(0)
	p.mu.Unlock()
	p.wg.Wait()
}

// outcome returns the error of the first task that failed, or raises its panic. The workers must
// have ended.
func (p *pool) outcome() error {
	if p.failure == nil {
		return nil
	}
	return p.failure()
}
