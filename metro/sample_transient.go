package metro

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A survey describes the second halves of the chains, which have had time to forget their starts.
type survey struct{ mean, sd, low, high float64 }

// lateDraws returns evenly spaced draws from the second halves of the chains: so few that reading
// them costs a run next to nothing.
func lateDraws(chains [][]float64) []float64 {
	const enough = 4096
	n := len(chains[0])
	stride := max(1, len(chains)*(n-n/2)/enough)
	late := make([]float64, 0, len(chains)*((n-n/2)/stride+1))
	for _, c := range chains {
		for i := n - 1; i >= n/2; i -= stride {
			late = append(late, c[i])
		}
	}
	return late
}

func surveyLateDraws(chains [][]float64) survey {
	late := lateDraws(chains)
	s := survey{low: floats.Min(late), high: floats.Max(late)}
	s.mean, s.sd = stat.MeanStdDev(late, nil)
	return s
}

// reach is the distance from the mean to the farthest draw.
func (s survey) reach() float64 { return max(s.high-s.mean, s.mean-s.low) }

// showsStart reports whether the chains' approach from their starts distorts the draws, which are
// worth ess independent ones. The approach is the first draws that lie outside the range of the late
// ones. It matters if it adds more to the variance than the standard error of that, √(2/ess) of it.
// R-hat and the bulk ESS go by ranks, and so overlook a few draws, however far out.
func showsStart(chains [][]float64, ess float64) bool {
	const minDraws = 100 // with fewer, the late draws do not mark out the range
	n := len(chains[0])
	if n < minDraws {
		return false
	}
	s, excess := surveyLateDraws(chains), 0.0
	if !(s.sd > 0) {
		return false
	}
	for _, c := range chains {
		for i := 0; i < n/2 && (c[i] < s.low || c[i] > s.high); i++ {
			z := (c[i] - s.mean) / s.sd
			excess += z * z
		}
	}
	draws := float64(len(chains) * n)
	return excess/draws > math.Sqrt(2/min(ess, draws))
}

// series returns the draws of a coordinate, or the batch means of an observable.
// The observables are numbered after the coordinates.
func (r *Run) series(quantity int) [][]float64 {
	if quantity < r.Dim() {
		return r.coordinate(quantity)
	}
	return r.batches(quantity - r.Dim())
}

// neededBurn returns the burn-in with which to repeat a run that had none, if the starts were ours
// and they distort it, and else 0. A short run is left as it is: it is made to watch the walk.
func (r *Run) neededBurn() int {
	w := &r.walk
	if w.Burn > 0 || w.Start != nil || w.Steps < defaultBurn || r.target.kT == 0 {
		return 0
	}
	// The true ESS takes longer to compute than the run. No random walk does better than this.
	bestESS := float64(w.Chains) * float64(w.Steps) / 4
	for quantity := range r.Dim() + len(w.Observe) {
		if showsStart(r.series(quantity), bestESS) {
			return max(defaultBurn, w.Steps/10)
		}
	}
	return 0
}
