package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// A decomposition is h = V·diag·Vᵀ. It keeps V as a product, since a search mostly needs a few of its
// rows, and in the end some of its columns.
type decomposition struct {
	values []float64 // largest first
	column []int     // of V, for each value
	// Vᵀ applies each reflection I - v·vᵀ to the last elements of a vector, and then each turn.
	reflections [][]float64
	turns       []turn

	triangle []float64 // holds the reflections
}

// A turn is a rotation in the plane of one element and the next.
type turn struct {
	at   int
	c, s float64
}

// diagonalise sets v, and reuses its memory. It fails if h is not finite.
//
// This is the symmetric QR algorithm (Golub and Van Loan, section 8.3). gonum's has no vector kernels
// and always forms all of V: it would take longer than the solves.
// Both phases run from the top left, where a Lanczos matrix has its large entries.
func (v *decomposition) diagonalise(h mat.Symmetric) error {
	m := h.SymmetricDim()
	// Only the upper triangle is used, so each row can start within the one before.
	v.triangle = slices.Grow(v.triangle[:0], m*(m+1)/2)[:m*(m+1)/2]
	a := make([][]float64, m)
	var size float64
	for i := range a {
		a[i] = v.triangle[i*m-i*(i+1)/2:][:m]
		for j := i; j < m; j++ {
			a[i][j] = h.At(i, j)
			size += math.Abs(a[i][j])
		}
	}
	if math.IsNaN(size) || math.IsInf(size, 0) {
		return errNotFinite
	}
	_, exponent := math.Frexp(max(size, negligible)) // scaling by a power of 2 is exact, and keeps squares in range
	floats.Scale(math.Ldexp(1, -exponent), v.triangle)
	v.values, v.column = make([]float64, m), make([]int, m)
	v.reflections, v.turns = v.reflections[:0], slices.Grow(v.turns[:0], 5*m*m/4) // about what the sweeps take
	d, e := v.tridiagonalise(a)
	const sweepsPerValue = 30 // about two are needed
	for hi, sweeps := m-1, 0; hi > 0; {
		lo := hi
		for lo > 0 && math.Abs(e[lo-1]) > epsilon/4*(math.Abs(d[lo-1])+math.Abs(d[lo]))+negligible {
			lo--
		}
		if lo == hi {
			hi--
		} else if sweeps++; sweeps > sweepsPerValue*m {
			return ErrNotConverged
		} else {
			v.sweepQR(d[lo:hi+1], e[lo:hi], lo)
		}
	}
	for i := range v.column {
		v.column[i] = i
	}
	slices.SortStableFunc(v.column, func(i, j int) int { return cmp.Compare(d[j], d[i]) })
	for i, j := range v.column {
		v.values[i] = math.Ldexp(d[j], exponent)
	}
	return nil
}

// components returns, for each eigenvector, its inner products with the vectors z, which are overwritten.
func (v *decomposition) components(z [][]float64) []lanes {
	rows, sorted := make([]lanes, len(v.values)), make([]lanes, len(v.values))
	for k, x := range z {
		for _, u := range v.reflections {
			mirror(x, u)
		}
		for i, c := range x {
			rows[i][k] = c
		}
	}
	for _, t := range v.turns {
		vec.Turn(t.c, t.s, rows[t.at][:], rows[t.at+1][:])
	}
	for i, j := range v.column {
		sorted[i] = rows[j]
	}
	return sorted
}

// vectors returns the first count eigenvectors.
func (v *decomposition) vectors(count int) [][]float64 {
	const together = 64 // enough to repay a call for each turn, and few enough to stay in the cache
	m := len(v.values)
	vectors := vec.NewBlock(count, m)
	par.For((count+together-1)/together, func(part int) {
		group := vectors[part*together : min((part+1)*together, count)]
		rows := vec.NewBlock(m, (len(group)+vec.Lanes-1)/vec.Lanes*vec.Lanes)
		for k := range group {
			rows[v.column[part*together+k]][k] = 1
		}
		for _, t := range slices.Backward(v.turns) {
			vec.Turn(t.c, -t.s, rows[t.at], rows[t.at+1])
		}
		for k, x := range group {
			for i, row := range rows {
				x[i] = row[k]
			}
		}
		for _, u := range slices.Backward(v.reflections) {
			for _, x := range group {
				mirror(x, u)
			}
		}
	})
	return vectors
}

// mirror applies I - u·uᵀ to the last elements of x.
func mirror(x, u []float64) {
	x = x[len(x)-len(u):]
	vec.Axpy(-vec.Dot(u, x), u, x)
}

// negligible is far below the rounding of a matrix of norm 1, and has a square that is a normal number.
const negligible = 1e-140

// tridiagonalise applies Householder reflections to both sides of a, and keeps them in its rows. It returns
// the diagonal and the one beside it.
//
// The reflection I - u·uᵀ takes u·wᵀ + w·uᵀ from a. That is left for the pass that multiplies a by the next u.
func (v *decomposition) tridiagonalise(a [][]float64) (d, e []float64) {
	m := len(a)
	d, e = make([]float64, m), make([]float64, m)
	lastU, lastW, w := make([]float64, m), make([]float64, m), make([]float64, m)
	for k, row := range a {
		vec.Axpy(-lastU[k], lastW[k:], row[k:])
		vec.Axpy(-lastW[k], lastU[k:], row[k:])
		if d[k] = row[k]; k == m-1 {
			break
		}
		u := row[k+1:]
		rest := math.Sqrt(vec.Dot(u[1:], u[1:]))
		if e[k] = u[0]; rest < negligible {
			continue
		}
		e[k] = -math.Copysign(math.Hypot(u[0], rest), u[0])
		u[0] -= e[k]
		floats.Scale(1/math.Sqrt(-e[k]*u[0]), u)
		v.reflections = append(v.reflections, u)
		vec.UpdateAndMultiply(a, k+1, lastU, lastW, row, w)
		vec.Axpy(-vec.Dot(u, w[k+1:])/2, u, w[k+1:])
		lastU, lastW, w = row, w, lastW
	}
	return d, e
}

// sweepQR does one implicit QR step on an unreduced tridiagonal matrix, with Wilkinson's shift.
// The matrix starts at the row first of the whole one.
func (v *decomposition) sweepQR(d, e []float64, first int) {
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
		v.turns = append(v.turns, turn{first + i, c, s})
	}
}
