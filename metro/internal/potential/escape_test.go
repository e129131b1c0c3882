package potential

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/markov/markovtest"
)

// The oracle raises the Green function to the power 2²⁴ by squaring. Its entries are positive, so that
// needs few bits. Many of the sets fall into pieces.
func TestEscapesAgreeWithHighPrecision(t *testing.T) {
	for _, depth := range []float64{3, 40, 300, 3000} {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(3, uint64(depth)))
			for n := 3; n < 20; n++ {
				o := rugged(t, rng, n, depth)
				inside := []int32{1}
				for x := int32(2); int(x) < n; x++ {
					if rng.IntN(8) > 0 {
						inside = append(inside, x)
					}
				}
				logRate, logLaw := o.escape(inside)
				got := markovtest.Must(QuasiStationary(t.Context(), o.Chain, inside))(t)
				sameLog(t, "the rate", got.Rate.Log(), logRate)
				if got.Doubt.Error > DoubtfulLaw {
					t.Errorf("the law is in doubt: %v", got.Doubt)
				}
				for k, x := range inside {
					sameLog(t, "the law", got.Density[k].Log()+o.Net.LogMass[x], logLaw[k])
				}
			}
		})
	}
}

func (o oracle) escape(inside []int32) (logRate float64, logLaw []float64) {
	const squarings = 24
	n, green := len(inside), o.inverse(inside)
	o.bits = 128
	var logScale float64
	for i, row := range green {
		for j := range row {
			green[i][j] = o.mul(row[j], o.mass[inside[j]])
		}
	}
	var trace *big.Float
	for round := 0; ; round++ {
		trace = o.sum(n, func(i int) *big.Float { return green[i][i] })
		logScale += math.Ldexp(logOf(trace), -round)
		if round == squarings {
			break
		}
		square, scale := make([][]*big.Float, n), o.mul(trace, trace)
		for i := range n {
			for j := range n {
				entry := o.quo(o.sum(n, func(k int) *big.Float { return o.mul(green[i][k], green[k][j]) }), scale)
				if entry.MantExp(nil) < -50_000 { // a faster piece: it would only slow the sums down
					entry = o.number(0)
				}
				square[i] = append(square[i], entry)
			}
		}
		green = square
	}
	for j := range n {
		logLaw = append(logLaw, logOf(o.sum(n, func(i int) *big.Float { return green[i][j] })))
	}
	floats.AddConst(-floats.LogSumExp(logLaw), logLaw)
	return -logScale, logLaw
}

// Between two exits on a slope of a, the rate is (1 - r)²/2 + 2r·sin²(θ/2), and the law is rᵏ·sin(kθ), with
// r = exp(-a/2) and θ = π/(n+1). The next eigenvalue is close, so this takes shifts.
func TestEscapeFromASlope(t *testing.T) {
	const n = 300
	for _, a := range []float64{0, 0.1, 1, 4} {
		logMass, inside, logLaw := make([]float64, n+2), make([]int32, n), make([]float64, n)
		floats.Span(logMass, 0, -a*(n+1))
		r, theta := math.Exp(-a/2), math.Pi/(n+1)
		for k := 1; k <= n; k++ {
			inside[k-1], logLaw[k-1] = int32(k), -a*float64(k)/2+math.Log(math.Sin(float64(k)*theta))
		}
		floats.AddConst(-floats.LogSumExp(logLaw), logLaw)
		got := markovtest.Must(QuasiStationary(t.Context(), markovtest.Line(t, logMass...).Chain, inside))(t)
		sameLog(t, "the rate", got.Rate.Log(), math.Log((1-r)*(1-r)/2+2*r*math.Pow(math.Sin(theta/2), 2)))
		if got.Doubt.Error > DoubtfulLaw {
			t.Errorf("on a slope of %v the law is in doubt: %v", a, got.Doubt)
		}
		worst := 0.0
		for k, x := range inside {
			worst = max(worst, math.Abs(got.Density[k].Log()+logMass[x]-logLaw[k]))
		}
		if worst > 1e-10 {
			t.Errorf("on a slope of %v the law is off by %g of itself", a, worst)
		}
	}
}
