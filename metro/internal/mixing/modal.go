package mixing

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/vec"
)

// MostModes is the number of modes beyond which [ModalTime] gives up.
const MostModes = 64

// ErrTooFewModes says that modes beyond the slowest [MostModes] still matter at the mixing time.
var ErrTooFewModes = fmt.Errorf("all but %d modes must have died out by the mixing time, and here they have not", MostModes)

// ModalTime is like [Time] from the worst start, for a chain of more than [MostModes] nodes. It uses
// the k slowest modes, for k = 4, 16 and 64 in turn.
//
// The modes that are left out decay at some rate r, and change no distance by more than
// exp(-rt)/(2√π*), where π* is the least probability. That is below [flow.Resolution] from some time
// on, and the answer stands if it is later.
func ModalTime(ctx context.Context, c *markov.Chain, discrete bool, level float64) (float64, error) {
	scales, err := c.Net.LogScales(ctx)
	if err != nil {
		return 0, err
	}
	logPi, pi := stationary(c)
	for _, k := range []int{MostModes / 16, MostModes / 4, MostModes} {
		s, err := spectrum.Lowest(ctx, c, k)
		if err != nil {
			return 0, err
		}
		logRate, err := decayRate(ctx, c, s.Values[k].Log(), discrete)
		if err != nil {
			return 0, err
		}
		settled := math.Ceil((-math.Log(2*flow.Resolution) - slices.Min(logPi)/2) * math.Exp(-logRate))
		if s.Incomplete() != nil || discrete && (s.Values[k].Float64() >= 1 || math.IsInf(logRate, -1)) {
			break
		}
		if settled <= flow.MaxTime {
			t, err := newSlowModes(s, pi, discrete).mixingTime(ctx, level, settled)
			if err != nil || t > settled {
				return t, markov.SolverError(ctx, err)
			}
		}
		if k == MostModes || !moreModesMayDo(s, len(c.Grid), scales, level, settled) {
			break
		}
	}
	return 0, ErrTooFewModes
}

// moreModesMayDo is a heuristic that spares the search for more modes where it has no prospect. The
// modes beyond s are negligible only from the time settled. scales estimates all the log eigenvalues.
//
// Beyond those of the wells of the density, the eigenvalues of a d-dimensional grid grow like k^(2/d)
// (Weyl's law), and the time settled shrinks by that factor. It must come before the mixing time, which
// is about log(max|φ1|/level)/λ1. The factors 100 and e^0.1 are empirical choices.
func moreModesMayDo(s *spectrum.Spectrum, dim int, scales []float64, level, settled float64) bool {
	k := len(s.Values) - 1
	if scales[MostModes-1]-scales[k-1] > math.Log(100) {
		return true // there are more wells than modes so far
	}
	if s.Values[k].Log() < s.Values[1].Log()+0.1 {
		return false // a cluster, as from a steady drift
	}
	growth := math.Pow(MostModes/float64(k), 2/float64(max(dim, 1)))
	logPeak := s.MaxNorm(1).Log()
	return math.Log(settled/growth) < math.Log(logPeak-math.Log(level))-s.Values[1].Log()
}

// slowModes is a truncated spectral expansion: the density with respect to π at time t from the node x
// is about 1 + Σ exp(-r_j·t)·φ_j(x)·φ_j.
type slowModes struct {
	discrete bool
	pi       []float64
	logRates []float64   // log r_j
	phi      [][]float64 // φ_j
	norms    []float64   // π(|φ_j|)
}

func newSlowModes(s *spectrum.Spectrum, pi []float64, discrete bool) *slowModes {
	m := &slowModes{discrete: discrete, pi: pi}
	for j := 1; j < len(s.Values); j++ {
		logRate := s.Values[j].Log()
		if discrete && logRate > logTinyRate {
			logRate = math.Log(-math.Log1p(-s.Values[j].Float64()))
		}
		phi := make([]float64, len(pi))
		for i := range phi {
			v, _ := s.Phi(j, i)
			phi[i] = v.Float64()
		}
		m.logRates, m.phi, m.norms = append(m.logRates, logRate), append(m.phi, phi), append(m.norms, m.l1Norm(phi))
	}
	return m
}

// l1Norm returns π(|u|).
func (m *slowModes) l1Norm(u []float64) (sum float64) {
	for i, v := range u {
		sum += m.pi[i] * math.Abs(v)
	}
	return sum
}

func (m *slowModes) decay(j int, t float64) float64 {
	return math.Exp(-math.Exp(m.logRates[j] + ieee.Log(t)))
}

// amplitudes returns the coefficients of the modes in the density at time t from node x.
func (m *slowModes) amplitudes(x int, t float64) []float64 {
	a := make([]float64, len(m.phi))
	for j, phi := range m.phi {
		a[j] = m.decay(j, t) * phi[x]
	}
	return a
}

// distance returns the total-variation distance from π at time t from node x.
func (m *slowModes) distance(x int, t float64) float64 {
	density := make([]float64, len(m.pi))
	vec.AddCombination(density, 1, m.phi, m.amplitudes(x, t))
	return m.l1Norm(density) / 2
}

// mixingTime finds the worst start by branch and bound. It keeps an upper bound on the distance from
// each start at the time t, and measures the start whose bound is greatest. If that has mixed, its
// distance tightens the other bounds. If not, t moves on to when it has.
//
// It returns the first t itself if the modes show nothing after it.
func (m *slowModes) mixingTime(ctx context.Context, level, t float64) (float64, error) {
	const most = 2000   // starts to measure, each in O(modes·nodes): an empirical limit
	var upper []float64 // for the distance from each start at the time t
	for tried := 0; tried < most; tried++ {
		if err := progress.Report(ctx, "seeking the worst start", float64(tried)/most); err != nil {
			return 0, err
		}
		if upper == nil {
			upper = slices.Repeat([]float64{math.Inf(1)}, len(m.pi))
			m.tighten(upper, make([]float64, len(m.phi)), 0, t)
		}
		x := floats.MaxIdx(upper)
		// Amplitudes far above 1 would cancel, and leave only their errors. A bound of 100 costs two digits.
		if upper[x] <= level*(1+flow.Resolution) || tried == 0 && !(floats.Sum(upper) < math.Inf(1) && upper[x] < 100) {
			return t, nil
		}
		if d := m.distance(x, t); d <= level*(1+flow.Resolution) {
			m.tighten(upper, m.amplitudes(x, t), d, t)
			continue
		}
		later, err := flow.Crossing(level, quarterRelaxation(m.logRates[0]), m.discrete, func(s float64) (float64, error) {
			return m.distance(x, max(s, t)), ctx.Err()
		}, func() {})
		if err != nil {
			return 0, err
		}
		t, upper = later, nil
	}
	return 0, fmt.Errorf("more than %d of the %d starts are close to the worst, which takes about %.6g: give MixingTimeOf one start", most, len(m.pi), t)
}

// tighten lowers the upper bounds by the triangle inequality, given that the amplitudes a have the
// distance d. The distance is a norm of the amplitudes, and at most half of either their Euclidean norm
// or Σ|a_j|·π(|φ_j|).
func (m *slowModes) tighten(upper, a []float64, d, t float64) {
	sums, squares := make([]float64, len(upper)), make([]float64, len(upper))
	for j, phi := range m.phi {
		decay := m.decay(j, t)
		for x, v := range phi {
			apart := math.Abs(decay*v - a[j])
			sums[x] += apart * m.norms[j]
			squares[x] += apart * apart
		}
	}
	for x := range upper {
		upper[x] = min(upper[x], d+min(sums[x], math.Sqrt(squares[x]))/2)
	}
}
