package directed

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/distance"
	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/mixing"
	"metrolab/metro/internal/wide"
)

// MixingTime returns the first time at which the distance from π is at most a level.
// The chain must have one closed class, which in discrete time must not be periodic.
func (c *Chain) MixingTime(ctx context.Context, q mixing.Question, level float64) (float64, error) {
	start, discrete, kind := q.Start, q.Discrete, q.Distance
	if c.narrowSuffices(kind, 0) {
		t, err := search[float64]{newKernel(c, narrow{}, discrete), c.narrowGauge(), kind, level}.run(ctx, start)
		if err != nil || c.narrowSuffices(kind, t) {
			return t, err
		}
	}
	return search[wide.Float]{newKernel(c, broad{}, discrete), c.wideDistance, kind, level}.run(ctx, start)
}

// A search seeks the time at which a distance falls to a level.
type search[T number] struct {
	*kernel[T]
	gauge gauge[T]
	kind  distance.Kind
	level float64
}

var errBeyond = fmt.Errorf("metro: the mixing time is beyond %g, the longest that can be followed: HittingTime gives longer times by their logarithms", flow.MaxTime)

func (s search[T]) run(ctx context.Context, start []wide.Float) (float64, error) {
	if start != nil {
		return s.crossing(ctx, convert(start, s.math.From), 0)
	}
	// The kernel is squared until it has mixed. Its rows at the time before are the starts still in question.
	origin, from := s.identity(), 0.0
	for j := 0; ; j++ {
		t := math.Ldexp(s.unit, j)
		if t > flow.MaxTime {
			return 0, errBeyond
		}
		power, err := s.power(ctx, j)
		if err != nil {
			return 0, err
		}
		if !slices.ContainsFunc(power, func(law []T) bool { return s.gauge(s.kind, law) > s.level }) {
			return s.worst(ctx, origin, from)
		}
		origin, from = power, t
	}
}

func (k *kernel[T]) identity() [][]T {
	rows := newRows[T](k.chain.Len(), k.chain.Len())
	for i, row := range rows {
		row[i] = k.math.From(wide.From(1))
	}
	return rows
}

// worst returns the latest crossing of some laws, which are given at the time from.
//
// The furthest law is followed alone, which is cheap. The others are then brought to the time of its
// crossing, the longest stretch first, and each drops out once it is within the level, since its distance
// never rises. Any that is left is later still.
func (s search[T]) worst(ctx context.Context, origin [][]T, from float64) (latest float64, err error) {
	const tie = 1e-12 // rounding, between starts that are alike by symmetry
	origin, laws, now := slices.Clone(origin), slices.Clone(origin), from
	for latest = from; ; {
		left, leader, furthest := 0, 0, 0.0
		for i, law := range laws {
			if d := s.gauge(s.kind, law); d > s.level+tie*max(s.level, 1) || now == from && d > s.level {
				if d > furthest {
					leader, furthest = left, d
				}
				origin[left], laws[left] = origin[i], law
				left++
			}
		}
		if origin, laws = origin[:left], laws[:left]; left == 0 {
			return latest, nil
		}
		if now == latest {
			t, err := s.crossing(ctx, origin[leader], from)
			if err != nil {
				return 0, err
			}
			latest, origin, laws = max(latest, t), slices.Delete(origin, leader, leader+1), slices.Delete(laws, leader, leader+1)
		}
		if len(laws) == 0 || now == latest {
			continue
		}
		stretch := latest - now
		if stretch > s.unit {
			stretch = math.Ldexp(1, math.Ilogb(stretch))
		}
		if laws, err = s.advance(ctx, laws, stretch); err != nil {
			return 0, err
		}
		now = min(now+stretch, latest)
	}
}

// crossing returns the time at which one law crosses. It is given at the time from, which is 0, or a power
// of two at which it is above the level.
func (s search[T]) crossing(ctx context.Context, law []T, from float64) (float64, error) {
	course := &course[T]{kernel: s.kernel, kept: moment[T]{from, [][]T{law}}}
	var failure error
	t, err := flow.Crossing(s.level, max(2*from, 1), s.discrete, func(t float64) (float64, error) {
		laws, err := course.At(ctx, max(t, from))
		if failure = err; err != nil {
			return 0, err
		}
		return s.gauge(s.kind, laws[0]), nil
	}, course.Keep)
	switch {
	case err == nil || failure != nil:
		return t, err
	case 2*course.kept.time > flow.MaxTime:
		return 0, errBeyond
	}
	return 0, fmt.Errorf("metro: %w", err)
}
