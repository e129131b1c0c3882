package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
)

// A Scaling holds the gap and its bounds along a sweep of the grid size or of the temperature.
type Scaling struct {
	// Arrhenius is set if Values holds temperatures, and not sizes.
	Arrhenius bool
	// Values holds the sizes N or the temperatures kT, ascending.
	Values []float64
	// Bounds holds the result of [Bracket] for each.
	Bounds []*Bounds
	// Slope is that of the least-squares line through log gap against log N, so that the gap is
	// about N^Slope, or against 1/kT, so that the barrier is about -Slope.
	Slope float64
	// LowerSlope and UpperSlope are those of the best bounds.
	LowerSlope, UpperSlope float64
}

// SweepN brackets the gap on grids of each of the sizes, for the target that a function gives for
// that size. It builds the chains in turn on the calling goroutine, and solves them in parallel.
func SweepN(ctx context.Context, sizes []int, target func(n int) Target) (*Scaling, error) {
	if target == nil {
		return nil, errors.New("metro: SweepN has a nil function: give a func(n int) metro.Target")
	}
	s := new(Scaling)
	for _, n := range sizes {
		s.Values = append(s.Values, float64(n))
	}
	return s.run(ctx, func(ctx context.Context, n float64) (*Chain, error) { return Grid(ctx, int(n), target(int(n))) })
}

// SweepKT is like [SweepN] for temperatures, on a grid of n cells along each axis.
func SweepKT(ctx context.Context, n int, temperatures []float64, target func(kT float64) Target) (*Scaling, error) {
	if target == nil {
		return nil, errors.New("metro: SweepKT has a nil function: give a func(kT float64) metro.Target")
	}
	s := &Scaling{Arrhenius: true, Values: slices.Clone(temperatures)}
	return s.run(ctx, func(ctx context.Context, kT float64) (*Chain, error) { return Grid(ctx, n, target(kT)) })
}

// Parameter returns the name of what was swept: "N" or "kT".
func (s *Scaling) Parameter() string {
	if s.Arrhenius {
		return "kT"
	}
	return "N"
}

func (s *Scaling) run(ctx context.Context, build func(context.Context, float64) (*Chain, error)) (*Scaling, error) {
	slices.Sort(s.Values)
	if s.Values = slices.Compact(s.Values); len(s.Values) < 2 || !(s.Values[0] > 0) || math.IsInf(slices.Max(s.Values), 1) {
		return nil, fmt.Errorf("metro: the sweep has %s = %v: a slope needs two different values or more, all positive and finite", s.Parameter(), s.Values)
	}
	// The largest grid goes first, since it is the one that may be refused, and takes longest.
	chains := make([]*Chain, len(s.Values))
	for k, v := range slices.Backward(s.Values) {
		var err error
		if chains[k], err = build(ctx, v); err != nil {
			return nil, s.failedAt(ctx, k, err)
		}
	}
	if err := s.solve(ctx, chains); err != nil {
		return nil, err
	}
	s.Slope = s.fit(0, len(chains), func(b *Bounds) float64 { return b.LogGap })
	s.LowerSlope = s.fit(0, len(chains), func(b *Bounds) float64 { return b.Lower.LogValue })
	s.UpperSlope = s.fit(0, len(chains), func(b *Bounds) float64 { return b.Upper.LogValue })
	return s, nil
}

// solve brackets the gaps in parallel, and reports progress from the calling goroutine alone.
func (s *Scaling) solve(ctx context.Context, chains []*Chain) error {
	s.Bounds = make([]*Bounds, len(chains))
	// The solvers are parallel themselves, so more than four at once would add memory and little speed.
	job := par.Job{Stage: "sweeping", Tasks: len(chains), MaxWorkers: 4}
	for _, c := range chains {
		job.Work += float64(c.Len())
	}
	quiet := progress.With(ctx, nil)
	bracket := func(task int, m *par.Meter) (err error) {
		k := len(chains) - 1 - task // the largest first
		if s.Bounds[k], err = Bracket(quiet, chains[k]); err != nil {
			return s.failedAt(ctx, k, err)
		}
		return m.Add(chains[k].Len())
	}
	job.NewWorker = func() (par.Worker, bool) { return bracket, true }
	return job.Run(ctx)
}

func (s *Scaling) failedAt(ctx context.Context, k int, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w (at %s = %v)", err, s.Parameter(), s.Values[k])
}

// fit returns the slope of a logarithm over the points from lo up to hi.
func (s *Scaling) fit(lo, hi int, log func(*Bounds) float64) float64 {
	var x, y []float64
	for k := lo; k < hi; k++ {
		abscissa := math.Log(s.Values[k])
		if s.Arrhenius {
			abscissa = 1 / s.Values[k]
		}
		x, y = append(x, abscissa), append(y, log(s.Bounds[k]))
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return slope
}

// String gives the fitted slopes.
func (s *Scaling) String() string {
	if s == nil || len(s.Bounds) == 0 {
		return "empty sweep"
	}
	against := "log N"
	if s.Arrhenius {
		against = "1/kT"
	}
	return fmt.Sprintf("Slopes of the logarithms against %s, for %s from %v to %v: lower bound %.3f, gap %.3f, upper bound %.3f.",
		against, s.Parameter(), s.Values[0], s.Values[len(s.Values)-1], s.LowerSlope, s.Slope, s.UpperSlope)
}

// Summary lists the gap and its best bounds, with the slope of the gap from each row to the next.
func (s *Scaling) Summary() Table {
	t := Table{
		Title:  "The gap against " + s.Parameter(),
		Header: []string{s.Parameter(), "lower", "gap", "upper", "slope", "lower from", "upper from"},
		Notes:  []string{s.String()},
	}
	for k, b := range s.Bounds {
		slope := ""
		if k > 0 {
			slope = fmt.Sprintf("%.3f", s.fit(k-1, k+1, func(b *Bounds) float64 { return b.LogGap }))
		}
		t.Rows = append(t.Rows, []string{
			fmt.Sprintf("%.7g", s.Values[k]), formatLog(b.Lower.LogValue), formatLog(b.LogGap), formatLog(b.Upper.LogValue),
			slope, b.Lower.Method, b.Upper.Method,
		})
	}
	return t
}
