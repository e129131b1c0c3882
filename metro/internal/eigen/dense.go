package eigen

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/vec"
)

// diagonalise returns the eigenvalues of h = V·diag·Vᵀ, in no order, and overwrites the matrix whose
// rows are z with Vᵀz. It fails if h is not finite.
//
// This is the symmetric QR algorithm (Golub and Van Loan, section 8.3). gonum's has no vector kernels
// and always forms all of V, where a search mostly needs a few rows: it would take longer than the solves.
// Both phases run from the top left, where a Lanczos matrix has its large entries.
func diagonalise(h mat.Symmetric, z [][]float64) ([]float64, error) {
	m := h.SymmetricDim()
	a := vec.NewBlock(m, m) // only the upper triangle is used
	var size float64
	for i, row := range a {
		for j := i; j < m; j++ {
			row[j] = h.At(i, j)
			size += math.Abs(row[j])
		}
	}
	if math.IsNaN(size) || math.IsInf(size, 0) {
		return nil, errNotFinite
	}
	_, exponent := math.Frexp(max(size, negligible)) // scaling by a power of 2 is exact, and keeps squares in range
	for _, row := range a {
		floats.Scale(math.Ldexp(1, -exponent), row)
	}
	d, e := tridiagonalise(a, z)
	const sweepsPerValue = 30 // about two are needed
	for hi, sweeps := m-1, 0; hi > 0; {
		lo := hi
		for lo > 0 && math.Abs(e[lo-1]) > epsilon/4*(math.Abs(d[lo-1])+math.Abs(d[lo]))+negligible {
			lo--
		}
		if lo == hi {
			hi--
		} else if sweeps++; sweeps > sweepsPerValue*m {
			return nil, ErrNotConverged
		} else {
			sweepQR(d[lo:hi+1], e[lo:hi], z[lo:])
		}
	}
	floats.Scale(math.Ldexp(1, exponent), d)
	return d, nil
}

// negligible is far below the rounding of a matrix of norm 1, and has a square that is a normal number.
const negligible = 1e-140

// tridiagonalise applies Householder reflections to both sides of a, and to z from the left. It returns
// the diagonal and the one beside it.
func tridiagonalise(a, z [][]float64) (d, e []float64) {
	m := len(a)
	d, e = make([]float64, m), make([]float64, m)
	product, sum := make([]float64, m), make([]float64, len(z[0]))
	for k, row := range a {
		if d[k] = row[k]; k == m-1 {
			break
		}
		v := row[k+1:]
		rest := math.Sqrt(vec.Dot(v[1:], v[1:]))
		if e[k] = v[0]; rest < negligible {
			continue
		}
		// The reflection is I - v·vᵀ, and a becomes a - v·wᵀ - w·vᵀ.
		e[k] = -math.Copysign(math.Hypot(v[0], rest), v[0])
		v[0] -= e[k]
		floats.Scale(1/math.Sqrt(-e[k]*v[0]), v)
		w := product[k+1:]
		clear(w)
		clear(sum)
		for i, c := range v {
			right := a[k+1+i][k+1+i:]
			w[i] += vec.Dot(right, v[i:])
			vec.Axpy(c, right[1:], w[i+1:])
			vec.Axpy(c, z[k+1+i], sum)
		}
		vec.Axpy(-vec.Dot(v, w)/2, v, w)
		for i, c := range v {
			right := a[k+1+i][k+1+i:]
			vec.Axpy(-c, w[i:], right)
			vec.Axpy(-w[i], v[i:], right)
			vec.Axpy(-c, sum, z[k+1+i])
		}
	}
	return d, e
}

// sweepQR does one implicit QR step on an unreduced tridiagonal matrix, with Wilkinson's shift.
func sweepQR(d, e []float64, z [][]float64) {
	last := len(e)
	half, corner := (d[last-1]-d[last])/2, e[last-1]
	shift := d[last] - corner*corner/(half+math.Copysign(math.Hypot(half, corner), half))
	x, bulge := d[0]-shift, e[0]
	for i := range e {
		r := math.Sqrt(x*x + bulge*bulge)
		if r < negligible {
			r = math.Hypot(x, bulge)
		}
		c, s := 1.0, 0.0
		if r > 0 {
			c, s = x/r, bulge/r
		}
		if i > 0 {
			e[i-1] = r
		}
		t := s*(d[i+1]-d[i]) + 2*c*e[i]
		d[i], d[i+1], e[i] = d[i]+s*t, d[i+1]-s*t, c*t-e[i]
		if x = e[i]; i+1 < last {
			bulge, e[i+1] = s*e[i+1], c*e[i+1]
		}
		vec.Turn(c, s, z[i], z[i+1])
	}
}
