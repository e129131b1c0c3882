// Package crew runs independent chains on all cores, so that the caller sees what it would have
// seen had they run one after another on its own goroutine.
package crew

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"metrolab/metro/internal/progress"
)

// A Worker runs the chain with the given number, and counts its work on the meter.
type Worker func(chain int, m *Meter) error

// A Job is a number of chains to run.
type Job struct {
	// Stage names the job in reports of progress.
	Stage string
	// Chains is the number of chains, and Work is what each will count on its meter.
	Chains int
	Work   float64
	// Hire returns a worker for one goroutine, and whether it may run beside others.
	// It is called from the goroutine that calls Run.
	Hire func() (w Worker, concurrent bool)
}

// Run runs every chain. Of those that fail, the one with the lowest number decides the outcome: its
// error is returned, or its panic is raised again. No worker is running once Run has ended.
func (j Job) Run(ctx context.Context) error {
	first, concurrent := j.Hire()
	workers := []Worker{first}
	for concurrent && len(workers) < min(j.Chains, runtime.GOMAXPROCS(0)) {
		var w Worker
		if w, concurrent = j.Hire(); concurrent {
			workers = append(workers, w)
		}
	}
	t := &team{Job: j, ctx: ctx, meters: make([]Meter, len(workers))}
	t.limit.Store(int64(j.Chains))
	for i := range t.meters {
		t.meters[i].team = t
	}
	if len(workers) == 1 {
		t.work(first, &t.meters[0])
	} else {
		t.supervise(workers)
	}
	if t.outcome != nil {
		return t.outcome()
	}
	return progress.Report(ctx, j.Stage, 1)
}

// A team is a job under way.
type team struct {
	Job
	ctx    context.Context
	meters []Meter
	next   atomic.Int64 // the first chain that no worker has taken
	limit  atomic.Int64 // chains from this one on are no longer wanted

	mu      sync.Mutex
	outcome func() error // repeats the failure of chain number limit
}

var (
	errUnwanted = errors.New("an earlier chain has failed")
	errExited   = errors.New("metro: a function ended its goroutine instead of returning")
)

func (t *team) work(w Worker, m *Meter) {
	for m.chain = t.next.Add(1) - 1; m.chain < t.limit.Load(); m.chain = t.next.Add(1) - 1 {
		if err := w(int(m.chain), m); err != nil {
			t.fail(m.chain, func() error { return err })
		}
	}
}

func (t *team) fail(chain int64, outcome func() error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if chain < t.limit.Load() {
		t.limit.Store(chain)
		t.outcome = outcome
	}
}

// supervise gives each worker a goroutine, and reports their progress from the caller's.
func (t *team) supervise(workers []Worker) {
	var wg sync.WaitGroup
	for i, w := range workers {
		wg.Go(func() {
			m, returned := &t.meters[i], false
			defer func() {
				if value := recover(); value != nil {
					t.fail(m.chain, func() error { panic(value) })
				} else if !returned {
					t.fail(m.chain, func() error { return errExited })
				}
			}()
			t.work(w, m)
			returned = true
		})
	}
	finished := make(chan struct{})
	go func() { wg.Wait(); close(finished) }()
	defer func() { // the progress callback may panic while the workers run
		t.mu.Lock()
		t.limit.Store(0)
		t.mu.Unlock()
		<-finished
	}()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-finished:
			return
		case <-ticker.C:
			_ = t.report() // the workers see for themselves that ctx is done
		}
	}
}

func (t *team) report() error {
	var done int64
	for i := range t.meters {
		done += t.meters[i].shown.Load()
	}
	return progress.Report(t.ctx, t.Stage, float64(done)/(t.Work*float64(t.Chains)))
}

// A Meter counts the work of one worker, and tells it when to stop.
type Meter struct {
	team    *team
	chain   int64
	pending int
	shown   atomic.Int64
	_       cpu.CacheLinePad
}

// Add counts work, and calls Check after every 64 units.
func (m *Meter) Add(work int) error {
	if m.pending += work; m.pending < 64 {
		return nil
	}
	return m.Check()
}

// Check returns an error if the worker should stop, which the worker must return.
func (m *Meter) Check() error {
	m.shown.Add(int64(m.pending))
	m.pending = 0
	switch {
	case len(m.team.meters) == 1:
		return m.team.report()
	case m.chain >= m.team.limit.Load():
		return errUnwanted
	}
	return m.team.ctx.Err()
}
