package par

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestBlocksCoverOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, n := range []int{0, 1, Block, Block + 1, 20*Block + 7} {
		visits := make([]int, n)
		total := Sum(n, func(lo, hi int) float64 {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
			return float64(hi - lo)
		})
		if total != float64(n) || slices.ContainsFunc(visits, func(v int) bool { return v != 1 }) {
			t.Errorf("%d elements: the ranges sum to %v, or overlap", n, total)
		}
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	defer func() {
		if got := recover(); got != "in a worker" {
			t.Errorf("recovered %v", got)
		}
	}()
	panicking := make(chan struct{})
	release := sync.OnceFunc(func() { close(panicking) })
	With(100, func() int { return 0 }, func(_, _ int, caller bool) {
		if caller {
			<-panicking
			return
		}
		release()
		panic("in a worker")
	})
}

// Helpers pass from one loop to the next, also between callers and into nested loops.
func TestLoopsInQuickSuccession(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for round := range 2000 {
				visits := make([]int, 2*(1+round%7))
				For(len(visits)/2, func(i int) { For(2, func(j int) { visits[2*i+j]++ }) })
				if slices.Min(visits) != 1 || slices.Max(visits) != 1 {
					t.Errorf("round %d ran its tasks %v times", round, visits)
					return
				}
			}
		})
	}
	callers.Wait()
}

func TestAJobFailsAsALoopWould(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	laterFailed := make(chan struct{})
	worker := func(task int, m *Meter) error {
		switch task {
		case 0:
			<-laterFailed
		case 1:
			close(laterFailed)
		default: // runs until it is told to stop
			for m.Check() == nil {
				runtime.Gosched()
			}
		}
		return fmt.Errorf("task %d", task)
	}
	err := Job{Tasks: 50, Work: 1, NewWorker: func() (Worker, bool) { return worker, true }}.Run(t.Context())
	if err == nil || err.Error() != "task 0" {
		t.Errorf("got the error %v", err)
	}
}

func TestAJobMakesNoMoreWorkersThanItMayUse(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, c := range []struct {
		tasks, most int
		concurrent  bool
		want        int
	}{{9, 0, true, 4}, {9, 2, true, 2}, {3, 0, true, 3}, {9, 0, false, 1}} {
		workers, runs := 0, make([]int, c.tasks)
		err := Job{Tasks: c.tasks, Work: 1, MaxWorkers: c.most, NewWorker: func() (Worker, bool) {
			workers++
			return func(task int, _ *Meter) error { runs[task]++; return nil }, c.concurrent
		}}.Run(t.Context())
		if err != nil || workers != c.want || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("%+v: %d workers ran the tasks %v times, with the error %v", c, workers, runs, err)
		}
	}
}
