package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// MaxModalStates is the size of the largest chain whose worst start is sought from its slowest modes.
const MaxModalStates = 1 << 18

const mostModes = 64

// modalMixingTime finds the worst-start mixing time of a large chain from its slowest modes.
// Those that are left out change no distance by more than exp(-rt)/(2√π*), where r is their rate.
func (c *Chain) modalMixingTime(ctx context.Context, level float64, discrete bool) (float64, error) {
	refuse := func(reason string) error {
		return fmt.Errorf("metro: the worst start of %d states is out of reach: past %d states %s; use a coarser grid, or give MixingTimeOf one start",
			c.net.Len(), MaxWorstStartStates, reason)
	}
	if c.net.Len() > MaxModalStates {
		return 0, refuse(fmt.Sprintf("it is found from eigenfunctions, and only up to %d states", MaxModalStates))
	}
	scales, err := c.net.LogScales(ctx)
	if err != nil {
		return 0, err
	}
	logPi, pi := c.netLogPi()
	for _, k := range []int{mostModes / 16, mostModes / 4, mostModes} {
		s, err := Eigen(ctx, c, k)
		if err != nil {
			return 0, err
		}
		logRate, err := c.decayRate(ctx, s.LogValues[k], discrete)
		if err != nil {
			return 0, err
		}
		settled := math.Ceil((-math.Log(2*flow.Resolution) - slices.Min(logPi)/2) * math.Exp(-logRate))
		if s.tailWarning() != "" || discrete && (s.Values[k] >= 1 || math.IsInf(logRate, -1)) {
			break
		}
		if settled <= flow.MaxTime {
			t, err := newSlowModes(s, pi, discrete).mixingTime(ctx, level, settled)
			if err != nil || t > settled {
				return t, solverError(ctx, err)
			}
		}
		if k == mostModes || !moreModesMayDo(s, scales, level, settled) {
			break
		}
	}
	return 0, refuse(fmt.Sprintf("all but %d modes must have died out by the mixing time, and here they have not", mostModes))
}

// moreModesMayDo spares the search for more modes where it has no prospect: the modes of s have
// died out only by the time settled, and beyond the wells of the density the eigenvalues of a grid
// grow like k^(2/d). The mixing time is about when the first mode has died out.
func moreModesMayDo(s *Spectrum, scales []float64, level, settled float64) bool {
	k := len(s.Values) - 1
	if scales[mostModes-1]-scales[k-1] > math.Log(100) {
		return true // there are more wells than modes so far
	}
	if s.LogValues[k] < s.LogValues[1]+0.1 {
		return false // a cluster, as from a steady drift
	}
	growth := math.Pow(mostModes/float64(k), 2/float64(max(s.Chain.Dim(), 1)))
	_, logPeak := s.Scaled(1)
	return math.Log(settled/growth) < math.Log(logPeak-math.Log(level))-s.LogValues[1]
}

// slowModes is the part of a kernel that its slowest modes make.
type slowModes struct {
	discrete bool
	pi       []float64
	logRates []float64
	phi      [][]float64 // on the states of the network
	reach    []float64   // π(|φ|)
}

func newSlowModes(s *Spectrum, pi []float64, discrete bool) *slowModes {
	m := &slowModes{discrete: discrete, pi: pi}
	for j := 1; j < len(s.Values); j++ {
		logRate, mode := s.LogValues[j], s.Mode(j)
		if discrete && logRate > -40 {
			logRate = math.Log(-math.Log1p(-s.Values[j]))
		}
		phi := make([]float64, len(pi))
		for i := range phi {
			phi[i] = mode[s.Chain.live.Member(int32(i))]
		}
		m.logRates, m.phi, m.reach = append(m.logRates, logRate), append(m.phi, phi), append(m.reach, m.meanSize(phi))
	}
	return m
}

func (m *slowModes) meanSize(u []float64) (sum float64) {
	for i, v := range u {
		sum += m.pi[i] * math.Abs(v)
	}
	return sum
}

func (m *slowModes) decay(j int, t float64) float64 {
	return math.Exp(-math.Exp(m.logRates[j] + ieee.Log(t)))
}

// amplitudes returns the coefficients of the modes in the density at time t from state x.
func (m *slowModes) amplitudes(x int, t float64) []float64 {
	a := make([]float64, len(m.phi))
	for j, phi := range m.phi {
		a[j] = m.decay(j, t) * phi[x]
	}
	return a
}

func (m *slowModes) distance(x int, t float64) float64 {
	density := make([]float64, len(m.pi))
	vec.AddCombination(density, 1, m.phi, m.amplitudes(x, t))
	return m.meanSize(density) / 2
}

// mixingTime finds a start that has not mixed by the time t, moves t on to when it has, and
// repeats. It returns the first t itself if the modes show nothing after it.
func (m *slowModes) mixingTime(ctx context.Context, level, t float64) (float64, error) {
	const most = 2000
	var ceiling []float64 // for the distance from each start at the time t
	for tried := 0; tried < most; tried++ {
		if err := progress.Report(ctx, "seeking the worst start", float64(tried)/most); err != nil {
			return 0, err
		}
		if ceiling == nil {
			ceiling = slices.Repeat([]float64{math.Inf(1)}, len(m.pi))
			m.tighten(ceiling, make([]float64, len(m.phi)), 0, t)
		}
		x := floats.MaxIdx(ceiling)
		// Amplitudes far above 1 would cancel, and leave only their errors.
		if ceiling[x] <= level*(1+flow.Resolution) || tried == 0 && !(floats.Sum(ceiling) < math.Inf(1) && ceiling[x] < 100) {
			return t, nil
		}
		if d := m.distance(x, t); d <= level*(1+flow.Resolution) {
			m.tighten(ceiling, m.amplitudes(x, t), d, t)
			continue
		}
		later, err := flow.Crossing(level, quarterRelaxation(m.logRates[0]), m.discrete, func(s float64) (float64, error) {
			return m.distance(x, max(s, t)), ctx.Err()
		}, func() {})
		if err != nil {
			return 0, err
		}
		t, ceiling = later, nil
	}
	return 0, fmt.Errorf("more than %d of the %d starts are close to the worst, which takes about %.6g: give MixingTimeOf one start", most, len(m.pi), t)
}

// tighten lowers the ceilings, given that the amplitudes a have the distance d. The distance is a
// norm of the amplitudes, and at most half of either their Euclidean norm or Σ|a|·π(|φ|).
func (m *slowModes) tighten(ceiling, a []float64, d, t float64) {
	sums, squares := make([]float64, len(ceiling)), make([]float64, len(ceiling))
	for j, phi := range m.phi {
		decay := m.decay(j, t)
		for x, v := range phi {
			apart := math.Abs(decay*v - a[j])
			sums[x] += apart * m.reach[j]
			squares[x] += apart * apart
		}
	}
	for x := range ceiling {
		ceiling[x] = min(ceiling[x], d+min(sums[x], math.Sqrt(squares[x]))/2)
	}
}
