// Package distance measures how far a law p is from a law π. It knows nothing of chains, reversible or not.
//
// With the density h = p/π:
//
//	total variation   Σ|p - π|/2
//	L²                √(Σ π·(h - 1)²)
//	sup               max |h - 1|
//	separation        max (1 - h)
//	entropy           Σ p·log h
//
// Each is convex in p. So along any chain that keeps π it never rises, and its worst start is a single state.
package distance

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/par"
)

// A Kind is one of the distances.
type Kind int

// The kinds, and their number.
const (
	TotalVariation Kind = iota
	L2
	Sup
	Separation
	Entropy
	Kinds
)

func (k Kind) String() string {
	if k < 0 || k >= Kinds {
		return fmt.Sprintf("Distance(%d)", int(k))
	}
	return [...]string{"total variation", "L² distance", "sup distance", "separation", "relative entropy"}[k]
}

// Bounded reports whether the distance is at most 1.
func (k Kind) Bounded() bool { return k == TotalVariation || k == Separation }

// Pointwise reports whether the distance needs each probability to a small error beside π at its own state.
func (k Kind) Pointwise() bool { return k == Sup || k == Separation }

// A Meter measures distances from one π. It is safe for concurrent use.
type Meter struct {
	// LogPi is finite. Pi may underflow.
	LogPi, Pi []float64

	weight []float64 // 1/√π, capped so that it is finite
}

// NewMeter keeps logPi, the logarithms of a law that is nowhere zero.
func NewMeter(logPi []float64) *Meter {
	m := &Meter{LogPi: logPi, Pi: make([]float64, len(logPi)), weight: make([]float64, len(logPi))}
	for i, l := range logPi {
		m.Pi[i], m.weight[i] = math.Exp(l), math.Exp(min(-l/2, 700))
	}
	return m
}

// Worst returns the greatest distance of some laws.
func (m *Meter) Worst(k Kind, laws [][]float64) float64 { return floats.Max(m.Each(k, laws)) }

// Each returns the distances of some laws.
func (m *Meter) Each(k Kind, laws [][]float64) []float64 {
	distances := make([]float64, len(laws))
	par.For(len(laws), func(i int) { distances[i] = m.Of(k, laws[i]) })
	return distances
}

// Of returns the distance of a law, whose probabilities it takes to be exact. It is +Inf if it overflows.
func (m *Meter) Of(k Kind, law []float64) float64 {
	switch k {
	case TotalVariation:
		return min(floats.Distance(law, m.Pi, 1)/2, 1)
	case L2:
		return m.l2(law)
	case Entropy:
		return m.entropy(law)
	}
	least, greatest := 1.0, 1.0
	for i, p := range law {
		if h := p * m.weight[i] * m.weight[i]; h < least {
			least = h
		} else if h > greatest {
			greatest = h
		}
	}
	if k == Separation {
		return min(1-least, 1)
	}
	return max(1-least, greatest-1)
}

// OfDensity is like [Meter.Of] for the law with a density, which may be known where π underflows.
func (m *Meter) OfDensity(k Kind, density []float64) float64 {
	switch k {
	case Separation:
		return min(max(1-floats.Min(density), 0), 1)
	case Sup:
		return max(1-floats.Min(density), floats.Max(density)-1, 0)
	case TotalVariation:
		var sum float64
		for i, h := range density {
			sum += m.Pi[i] * math.Abs(h-1)
		}
		return min(sum/2, 1)
	case L2:
		excess := make([]float64, len(density))
		for i, h := range density {
			excess[i] = (h - 1) / m.weight[i]
		}
		return floats.Norm(excess, 2)
	}
	return m.entropy(floats.MulTo(make([]float64, len(density)), density, m.Pi))
}

func (m *Meter) l2(law []float64) float64 {
	var sum float64
	for i, p := range law {
		excess := (p - m.Pi[i]) * m.weight[i]
		sum += excess * excess
	}
	if sum <= math.MaxFloat64 {
		return math.Sqrt(sum)
	}
	excess := floats.SubTo(make([]float64, len(law)), law, m.Pi)
	floats.Mul(excess, m.weight)
	return floats.Norm(excess, 2) // which scales, so that the squares do not overflow
}

// entropy sums π·(h·log h - h + 1). These terms are never negative, so a small entropy keeps its digits.
func (m *Meter) entropy(law []float64) (sum float64) {
	for i, p := range law {
		pi := m.Pi[i]
		switch excess := p - pi; {
		case p <= 0:
			sum += pi
		case math.Abs(excess) < pi/64:
			// The series of (1 + u)·log(1 + u) - u, whose first omitted term is below 1e-14 of the sum.
			u := excess / pi
			sum += excess * u * (1.0/2 - u*(1.0/6-u*(1.0/12-u*(1.0/20-u*(1.0/30-u*(1.0/42-u/56))))))
		default:
			sum += p*(ieee.Log(p)-m.LogPi[i]) - excess
		}
	}
	return sum
}
