package metro_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"metrolab/metro"
)

func useThreads(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// runText is everything that a run holds.
func runText(t *testing.T, run *metro.Run) string {
	var text strings.Builder
	if err := run.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	return text.String() + run.String()
}

func TestDrawsDoNotDependOnThreads(t *testing.T) {
	w := metro.Walk{Steps: 500, Burn: 200, Chains: 5, Seed: 3, Observe: map[string]func([]float64) float64{"square": firstSquared}}
	well, grid := twoWells(0.3), succeed(metro.Grid(t.Context(), 20, twoWells(0.3).On(-2, 2)))(t)
	for name, sample := range map[string]func(context.Context) (*metro.Run, error){
		"Sample":   func(ctx context.Context) (*metro.Run, error) { return metro.Sample(ctx, well, w) },
		"Hastings": func(ctx context.Context) (*metro.Run, error) { return metro.Hastings(ctx, well, drifting, w) },
		"Temper": func(ctx context.Context) (*metro.Run, error) {
			return metro.Temper(ctx, well, metro.Ladder{Hottest: 2}, w)
		},
		"WalkChain": func(ctx context.Context) (*metro.Run, error) { return metro.WalkChain(ctx, grid, w) },
		"Anneal": func(ctx context.Context) (*metro.Run, error) {
			return succeed(metro.Anneal(ctx, well, metro.Cooling{}, w))(t).Run, nil
		},
	} {
		useThreads(t, 1)
		want := runText(t, succeed(sample(t.Context()))(t))
		for _, threads := range []int{1, 2, 7} {
			useThreads(t, threads)
			if runText(t, succeed(sample(metro.WithConcurrentCalls(t.Context())))(t)) != want {
				t.Errorf("%s differs on %d threads", name, threads)
			}
		}
	}
}

func TestAFunctionWithSideEffectsIsReproducible(t *testing.T) {
	useThreads(t, 4)
	declining := metro.WithCloner(t.Context(), func(f any) (any, bool) { return f, false })
	mistyped := metro.WithCloner(t.Context(), func(any) (any, bool) { return 7, true })
	var texts []string
	for _, ctx := range []context.Context{t.Context(), declining, mistyped, metro.WithCloner(t.Context(), nil)} {
		calls := 0
		target := metro.Boltzmann(func(x float64) float64 { calls++; return x*x + float64(calls%7)/10 }, 1)
		texts = append(texts, runText(t, succeed(metro.Sample(ctx, target, metro.Walk{Steps: 2000}))(t)))
	}
	if len(slices.Compact(texts)) != 1 {
		t.Error("the draws differ between runs")
	}
}

func TestEachGoroutineUsesItsOwnCopy(t *testing.T) {
	type energy func(x, y float64) float64
	original := energy(func(float64, float64) float64 { panic("the original was called") })
	for _, threads := range []int{1, 3} {
		useThreads(t, threads)
		var together sync.WaitGroup
		copies := 0
		ctx := metro.WithCloner(t.Context(), func(f any) (any, bool) {
			_, ok := f.(energy)
			copies++
			together.Add(1)
			started := false // the race detector sees if two goroutines share it
			return energy(func(x, y float64) float64 {
				if !started {
					started = true
					together.Done()
					together.Wait() // for ever, unless all the copies run at once
				}
				return x*x + y*y
			}), ok
		})
		if succeed(metro.Sample(ctx, metro.Boltzmann(original, 1), metro.Walk{Steps: 100}))(t); copies != threads {
			t.Errorf("%d copies for %d threads", copies, threads)
		}
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	useThreads(t, 4)
	value := &struct{ text string }{"from the energy"}
	var calls atomic.Int64
	defer func() {
		if got := recover(); got != value {
			t.Errorf("recovered %v, want %v", got, value)
		}
	}()
	_, err := metro.Sample(metro.WithConcurrentCalls(t.Context()), metro.Boltzmann(func(x float64) float64 {
		if calls.Add(1) > 1000 {
			panic(value)
		}
		return x * x
	}, 1), metro.Walk{Burn: math.MaxInt})
	t.Errorf("returned %v", err)
}

func TestTheFirstChainsErrorIsReturned(t *testing.T) {
	useThreads(t, 4)
	rare := metro.LogDensity(func(x float64) float64 { return -x*x/2 + math.Log(9-x) })
	for seed := range uint64(10) {
		w := metro.Walk{Step: 2, Steps: 1_000_000, Thin: 1000, Seed: seed}
		_, want := metro.Sample(t.Context(), rare, w)
		if _, got := metro.Sample(metro.WithConcurrentCalls(t.Context()), rare, w); want == nil || fmt.Sprint(got) != want.Error() {
			t.Errorf("error %v on four threads, and %v on one", got, want)
		}
	}
}

func TestWorkersStopWithTheCaller(t *testing.T) {
	useThreads(t, 4)
	endless := metro.Walk{Burn: math.MaxInt, Step: 1}
	ctx, cancel := context.WithCancel(metro.WithConcurrentCalls(t.Context()))
	defer cancel()
	if _, err := metro.Sample(metro.WithProgress(ctx, func(string, float64) { cancel() }), unitNormal, endless); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
	wantPanicWith(t, "from the progress bar", func() {
		ctx := metro.WithProgress(metro.WithConcurrentCalls(t.Context()), func(string, float64) { panic("from the progress bar") })
		succeed(metro.Sample(ctx, unitNormal, endless))(t)
	})
}
