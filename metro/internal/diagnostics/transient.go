package diagnostics

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Survey describes the second halves of the chains, which have had time to forget their starts.
type Survey struct{ Mean, SD, Low, High float64 }

// LateDraws returns evenly spaced draws from the second halves of the chains: so few that reading
// them costs a run next to nothing.
func LateDraws(chains [][]float64) []float64 {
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

// SurveyLateDraws summarises [LateDraws].
func SurveyLateDraws(chains [][]float64) Survey {
	late := LateDraws(chains)
	s := Survey{Low: floats.Min(late), High: floats.Max(late)}
	s.Mean, s.SD = stat.MeanStdDev(late, nil)
	return s
}

// Reach is the distance from the mean to the farthest draw.
func (s Survey) Reach() float64 { return max(s.High-s.Mean, s.Mean-s.Low) }

// ShowsStart reports whether the chains' approach from their starts distorts the draws, which are
// worth ess independent ones. The approach is the first draws that lie outside the range of the late
// ones. It matters if it adds more to the variance than the standard error of that, √(2/ess) of it.
// R-hat and the bulk ESS go by ranks, and so overlook a few draws, however far out.
func ShowsStart(chains [][]float64, ess float64) bool {
	const minDraws = 100 // with fewer, the late draws do not mark out the range
	n := len(chains[0])
	if n < minDraws {
		return false
	}
	s, excess := SurveyLateDraws(chains), 0.0
	if !(s.SD > 0) {
		return false
	}
	for _, c := range chains {
		for i := 0; i < n/2 && (c[i] < s.Low || c[i] > s.High); i++ {
			z := (c[i] - s.Mean) / s.SD
			excess += z * z
		}
	}
	draws := float64(len(chains) * n)
	return excess/draws > math.Sqrt(2/min(ess, draws))
}
