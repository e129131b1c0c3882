package metro_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"metrolab/metro"
)

// An oracle answers questions about a small chain by banded Gaussian elimination of K - sΠ with
// hundreds of digits. K holds the flows π(x)M(x,y). It shares no code with the solvers.
type oracle struct {
	prec   uint
	states []int
	mass   []*big.Float
	flow   []map[int]*big.Float
	band   int
}

// newOracle takes the flows from the chain's moves, which other tests check.
func newOracle(c *metro.Chain, digits float64) *oracle {
	o := &oracle{prec: uint(digits*3.33) + 200}
	logPi, index := c.LogPi(), map[int]int{}
	for state, l := range logPi {
		if !math.IsInf(l, -1) {
			index[state] = len(o.states)
			o.states, o.mass, o.flow = append(o.states, state), append(o.mass, o.exp(l)), append(o.flow, map[int]*big.Float{})
		}
	}
	for i, x := range o.states {
		for y, logRate := range c.LogMoves(x) {
			if j := index[y]; logPi[x] < logPi[y] || logPi[x] == logPi[y] && i < j {
				o.flow[i][j] = o.new().Mul(o.mass[i], o.exp(logRate))
				o.flow[j][i] = o.flow[i][j]
				o.band = max(o.band, i-j, j-i)
			}
		}
	}
	return o
}

func (o *oracle) new() *big.Float { return new(big.Float).SetPrec(o.prec) }

func (o *oracle) exp(l float64) *big.Float {
	const ln2Hi = 0x1.62e42fefa39efp-1
	twos := math.Round(l / math.Ln2)
	rest := math.FMA(-twos, ln2Hi, l) - twos*(math.Ln2-ln2Hi)
	x := o.new().SetFloat64(math.Exp(rest))
	return x.SetMantExp(x, int(twos))
}

func bigLog(x *big.Float) float64 {
	var mantissa big.Float
	twos := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log(math.Abs(m)) + float64(twos)*math.Ln2
}

// factor returns the rows of the upper triangular factor at s = exp(logShift), from the diagonal.
func (o *oracle) factor(logShift float64) [][]*big.Float {
	n, shift, product := len(o.mass), o.exp(logShift), o.new()
	rows := make([][]*big.Float, n)
	for i := range rows {
		for range min(o.band+1, n-i) {
			rows[i] = append(rows[i], o.new())
		}
		rows[i][0].Neg(product.Mul(shift, o.mass[i]))
		for j, flow := range o.flow[i] {
			if rows[i][0].Add(rows[i][0], flow); j > i {
				rows[i][j-i].Neg(flow)
			}
		}
	}
	ratio, difference := o.new(), o.new()
	for i, row := range rows {
		for a := 1; a < len(row); a++ {
			if row[a].Sign() == 0 {
				continue
			}
			ratio.Quo(row[a], row[0])
			for b := a; b < len(row); b++ {
				entry := rows[i+a][b-a]
				rows[i+a][b-a], difference = difference.Sub(entry, product.Mul(ratio, row[b])), entry
			}
		}
	}
	return rows
}

// below counts the eigenvalues under exp(logShift), by Sylvester's law of inertia.
func (o *oracle) below(logShift float64) (count int) {
	for _, row := range o.factor(logShift) {
		if row[0].Sign() < 0 {
			count++
		}
	}
	return count
}

// mode returns the eigenfunction nearest to exp(logShift) over its greatest magnitude, with either
// sign, after some steps of inverse iteration.
func (o *oracle) mode(logShift float64, steps int) []float64 {
	rows, product := o.factor(logShift), o.new()
	rng := rand.New(rand.NewPCG(1, 1))
	x := make([]*big.Float, len(rows))
	for i := range x {
		x[i] = o.new().SetFloat64(rng.NormFloat64())
	}
	for range steps {
		for i := range x {
			x[i].Mul(x[i], o.mass[i])
		}
		for i, row := range rows {
			x[i].Quo(x[i], row[0])
			for a := 1; a < len(row); a++ {
				x[i+a].Sub(x[i+a], product.Mul(row[a], x[i]))
			}
		}
		for i := len(x) - 1; i >= 0; i-- {
			sum := o.new()
			for a := 1; a < len(rows[i]); a++ {
				sum.Add(sum, product.Mul(rows[i][a], x[i+a]))
			}
			x[i].Sub(x[i], sum.Quo(sum, rows[i][0]))
		}
	}
	peak := o.new()
	for _, v := range x {
		if product.Abs(v).Cmp(peak) > 0 {
			peak.Abs(v)
		}
	}
	phi := make([]float64, len(x))
	for i, v := range x {
		phi[i], _ = product.Quo(v, peak).Float64()
	}
	return phi
}

// certify proves each eigenvalue of a spectrum to a relative error of 1e-10, and compares each
// eigenfunction that is well apart from the others with the exact one, in the maximum norm.
func certify(t *testing.T, s *metro.Spectrum) {
	t.Helper()
	const tol = 1e-10
	zeros, span := s.Chain.Pieces(), 0.0
	if zeros >= len(s.Values) {
		return
	}
	for _, l := range s.Chain.LogPi() {
		if !math.IsInf(l, -1) {
			span = max(span, -l)
		}
	}
	o := newOracle(s.Chain, (span-s.LogValues[zeros])/math.Ln10)
	for j := zeros; j < len(s.Values); j++ {
		l := s.LogValues[j]
		if under, over := o.below(l-tol), o.below(l+tol); under > j || over <= j {
			t.Errorf("eigenvalue %d is exp(%.13g), but %d lie below it and %d up to it", j, l, under, over)
			continue
		}
		if o.below(l-1e-3) != j || o.below(l+1e-3) != j+1 {
			continue
		}
		want := o.mode(l+1e-12, 4+int(span/30))
		got, _ := s.Scaled(j)
		var same, opposite float64
		for i, state := range o.states {
			same, opposite = max(same, math.Abs(got[state]-want[i])), max(opposite, math.Abs(got[state]+want[i]))
		}
		if miss := min(same, opposite); !(miss <= 1e-7) {
			t.Errorf("eigenfunction %d is off by %.1e of its maximum", j, miss)
		}
	}
	checkOrthonormal(t, s)
}
