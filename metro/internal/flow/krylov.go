package flow

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// mostVectors limits a basis. A law needs up to about 45, and more while a narrow front is drifting.
const mostVectors = 96

// A krylov is an orthonormal basis V of the measures p, pR, pR², ..., by Arnoldi's method, and the matrix H
// of the resolvent R in it. A function f of R takes p to about V·f(H)·e₁. That needs no more solves than the
// series of a [window], and far fewer once few modes are left.
//
// The inner product is the plain one. In that of L²(π), H would be symmetric, but from a start where π is
// tiny the errors would be huge in total variation.
type krylov struct {
	factor
	vectors     [][]float64
	sums, norms []float64   // of each vector: of its elements, and of their magnitudes
	columns     [][]float64 // of H; column j has j + 2 elements
	invariant   bool        // R takes the basis into its own span
}

// newKrylov takes over the law of one state, whose Euclidean norm is 1.
func newKrylov(f factor, law []float64) *krylov {
	b := &krylov{factor: f}
	b.add(law)
	return b
}

func (b *krylov) add(v []float64) {
	b.vectors, b.sums, b.norms = append(b.vectors, v), append(b.sums, floats.Sum(v)), append(b.norms, floats.Norm(v, 1))
}

// grow adds a column to H, at the cost of one solve.
func (b *krylov) grow() {
	const rounding = 1e-15
	last := b.vectors[len(b.vectors)-1]
	next := make([]float64, len(last))
	b.resolve(next, last)
	column, norm := vec.Orthogonalise(next, b.vectors)
	b.columns = append(b.columns, append(column, norm))
	if b.invariant = len(b.vectors) == len(next) || norm <= rounding*floats.Norm(column, 2); !b.invariant {
		vec.Scale(1/norm, next)
		b.add(next)
	}
}

// law returns the law that a decay makes of the first vector, or nil if it does not converge. It takes the
// fewest vectors that suffice, however many there are.
//
// The error is estimated by the change that the last vectors made. That is also small while the basis has yet
// to find the slow modes, or when the error stalls for one step. So the total must be 1 as well, and the
// change before must be nearly as small.
func (b *krylov) law(ctx context.Context, d decay) ([]float64, error) {
	const (
		tolerance = Resolution // in the sum of magnitudes, which is twice the total variation
		nearly    = 100
		// An exponential costs as much as a solve on some ten thousand states, so it is taken at intervals.
		interval = 3
	)
	var before []float64
	changeBefore := math.Inf(1)
	for m := 1; m <= mostVectors; m++ {
		if m > len(b.columns) {
			if b.invariant {
				break
			}
			if err := progress.Report(ctx, "following the law", float64(m)/degree); err != nil {
				return nil, err
			}
			b.grow()
		}
		exact := b.invariant && m == len(b.columns)
		y, largest := b.series(d.coefs, m)
		if !(seriesNoise*largest <= tolerance/10) {
			if m%interval != 0 && !exact {
				continue
			}
			y = b.exponential(d.sigmaTime, m)
		}
		difference := slices.Clone(y)
		floats.Sub(difference[:len(before)], before)
		change := b.size(difference)
		settled := change <= tolerance && (changeBefore <= nearly*tolerance || m-len(before) >= interval)
		if (settled || exact) && math.Abs(floats.Dot(y, b.sums[:m])-1) <= tolerance {
			law := make([]float64, len(b.vectors[0]))
			vec.AddCombination(law, 1, b.vectors, y)
			normalise(law, 1)
			return law, nil
		}
		before, changeBefore = y, change
	}
	return nil, nil
}

// exponential returns exp(σt·(I - H⁻¹))·e₁ on the first m vectors, or NaN if H is too near to singular.
//
// It takes over from the series where a drift makes the terms grow. It cannot do so everywhere, since long
// after the fast modes have died their eigenvalues in H are lost in rounding.
func (b *krylov) exponential(sigmaTime float64, m int) []float64 {
	const mostNorm = 1e6 // of the exponent, by which the error of the squarings exceeds rounding at worst
	h := mat.NewDense(m, m, nil)
	for j, column := range b.columns[:m] {
		for i, v := range column[:min(j+2, m)] {
			h.Set(i, j, v)
		}
	}
	var exponent mat.Dense
	if err := exponent.Inverse(h); err != nil || !(sigmaTime*mat.Norm(&exponent, 1) <= mostNorm) {
		return slices.Repeat([]float64{math.NaN()}, m)
	}
	for i := range m {
		exponent.Set(i, i, exponent.At(i, i)-1)
	}
	exponent.Scale(-sigmaTime, &exponent)
	h.Exp(&exponent)
	return mat.Col(nil, 0, h)
}

// series returns Σ coefs[k]·Tₖ(2H - I)·e₁ on the first m vectors, and the greatest size of a Tₖ(2H - I)·e₁.
func (b *krylov) series(coefs []float64, m int) (sum []float64, largest float64) {
	sum, term, older := make([]float64, m), make([]float64, m), make([]float64, m)
	term[0] = 1
	for k, c := range coefs {
		vec.Axpy(c, term, sum)
		largest = max(largest, b.size(term))
		// T₁(x) = x and Tₖ₊₁(x) = 2x·Tₖ(x) - Tₖ₋₁(x).
		a := float64(min(k+1, 2))
		floats.Scale(-1, older)
		vec.Axpy(-a, term, older)
		for j, column := range b.columns[:m] {
			vec.Axpy(2*a*term[j], column[:min(j+2, m)], older)
		}
		term, older = older, term
	}
	return sum, largest
}

// size bounds the sum of magnitudes of a combination of the vectors.
func (b *krylov) size(y []float64) (size float64) {
	for j, v := range y {
		size += math.Abs(v) * b.norms[j]
	}
	return size
}
