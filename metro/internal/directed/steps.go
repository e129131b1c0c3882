package directed

import (
	"context"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// seriesTail is the weight that Poisson's series may leave out. Later terms are nearer to π in every
// distance, so this is also the relative error that it leaves in a distance.
const seriesTail = 1e-17

// A series follows one law through a time by steps.
type series[T number] struct {
	*kernel[T]
	law, spare []T
	taken      float64
	mean       float64    // the number of steps, which in continuous time is random
	weight     wide.Float // the probability that it is taken
	sum        []T        // of the laws so far, times their weights
}

func (k *kernel[T]) newSeries(law []T, t float64) *series[T] {
	s := &series[T]{kernel: k, law: slices.Clone(law), spare: make([]T, len(law)), mean: k.rate * t}
	if !k.discrete {
		s.weight, s.sum = wide.Exp(-s.mean), make([]T, len(law))
		k.math.Axpy(k.math.From(s.weight), law, s.sum)
	}
	return s
}

// tail bounds the weight of the steps that are still to be taken, by a geometric series.
func (s *series[T]) tail() wide.Float {
	switch {
	case s.taken < s.mean:
		return wide.From(1)
	case s.discrete:
		return wide.Float{}
	}
	return s.weight.Scale(s.mean / (s.taken + 1 - s.mean))
}

// run takes steps until done says so. It reports progress only if report is set.
func (s *series[T]) run(ctx context.Context, report bool, done func() bool) error {
	batch, finished := 1+(1<<21)/len(s.into.to), false
	for {
		flushed(func() {
			for range batch {
				if finished = done(); finished {
					return
				}
				s.math.Step(&s.into, s.law, s.spare)
				s.law, s.spare = s.spare, s.law
				if s.taken++; !s.discrete {
					s.weight = s.weight.Scale(s.mean / s.taken)
					s.math.Axpy(s.math.From(s.weight), s.law, s.sum)
				}
			}
		})
		if finished || ctx.Err() != nil {
			return ctx.Err()
		}
		if report {
			_ = progress.Report(ctx, "stepping the chain", s.taken/s.mean) // the next batch sees the error
		}
	}
}

func (s *series[T]) result() []T {
	law := s.sum
	if s.discrete {
		law = s.law
	}
	s.math.Normalise(law)
	return law
}

// steps returns some laws a time t later.
func (k *kernel[T]) steps(ctx context.Context, laws [][]T, t float64) ([][]T, error) {
	if t == 0 {
		return laws, nil
	}
	later, negligible := make([][]T, len(laws)), wide.From(seriesTail)
	inBands(len(laws), int(k.stepWork(t)), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s := k.newSeries(laws[i], t)
			// One band is run by the caller, who alone may report.
			if s.run(ctx, len(laws) == 1, func() bool { return s.tail().Less(negligible) }) != nil {
				return
			}
			later[i] = s.result()
		}
	})
	return later, ctx.Err()
}
