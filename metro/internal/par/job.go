package par

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"metrolab/metro/internal/progress"
)

// A Worker runs the task with the given number, and counts its work on the meter.
type Worker func(task int, m *Meter) error

// A Job is a number of long, independent tasks, such as the chains of a sampler.
type Job struct {
	// Stage names the job in reports of progress.
	Stage string
	// Tasks is the number of tasks, and Work is what they will count on their meters together.
	Tasks int
	Work  float64
	// MaxWorkers, if not zero, limits the tasks that run at once.
	MaxWorkers int
	// NewWorker returns a worker for one goroutine, and whether it may run beside others.
	// It is called from the goroutine that calls Run.
	NewWorker func() (w Worker, concurrent bool)
}

// Run runs every task. Of those that fail, the one with the lowest number decides the outcome: its
// error is returned, or its panic is raised again. No worker is running once Run has ended.
//
// A lone worker runs on the calling goroutine. Progress is reported only from there.
func (j Job) Run(ctx context.Context) error {
	first, concurrent := j.NewWorker()
	workers := []Worker{first}
	for concurrent && len(workers) < min(j.Tasks, runtime.GOMAXPROCS(0), cmp.Or(j.MaxWorkers, j.Tasks)) {
		var w Worker
		if w, concurrent = j.NewWorker(); concurrent {
			workers = append(workers, w)
		}
	}
	r := &runningJob{Job: j, pool: newPool(j.Tasks), ctx: ctx, meters: make([]Meter, len(workers))}
	defer r.stop()
	launch := r.start
	if len(workers) == 1 {
		launch = r.work
	}
	for i, w := range workers {
		m := &r.meters[i]
		m.job = r
		launch(&m.task, func(task int) error { return w(task, m) })
	}
	if len(workers) > 1 {
		r.reportUntilDone()
	}
	if err := r.outcome(); err != nil {
		return err
	}
	return progress.Report(ctx, j.Stage, 1)
}

type runningJob struct {
	Job
	*pool
	ctx    context.Context
	meters []Meter // one for each worker
}

func (r *runningJob) reportUntilDone() {
	const interval = 20 * time.Millisecond // shorter than a frame of a progress bar
	done := make(chan struct{})
	go func() { r.wg.Wait(); close(done) }()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			_ = r.report() // The workers see for themselves that ctx is done.
		}
	}
}

func (r *runningJob) report() error {
	var done int64
	for i := range r.meters {
		done += r.meters[i].counted.Load()
	}
	return progress.Report(r.ctx, r.Stage, float64(done)/r.Work)
}

// A Meter counts the work of one worker, and tells it when to stop.
type Meter struct {
	job     *runningJob
	task    int64
	pending int // work that is not yet in counted
	counted atomic.Int64
	_       cpu.CacheLinePad
}

// Add counts work, and calls Check after every 64 units. A unit is about one step of a sampler, so
// the check costs a few percent of the cheapest steps.
func (m *Meter) Add(work int) error {
	if m.pending += work; m.pending < 64 {
		return nil
	}
	return m.Check()
}

var errUnwanted = errors.New("an earlier task has failed")

// Check returns an error if the worker should stop, which the worker must return.
func (m *Meter) Check() error {
	m.counted.Add(int64(m.pending))
	m.pending = 0
	switch {
	case len(m.job.meters) == 1:
		return m.job.report()
	case m.task >= m.job.limit.Load():
		return errUnwanted
	}
	return m.job.ctx.Err()
}
