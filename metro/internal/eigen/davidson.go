package eigen

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

const (
	// davidsonTolerance bounds √(rᵀA⁻¹r/λ), for the residual r of a unit vector. That bounds the
	// relative distance to an eigenvalue, whatever lies near it. The multigrid cycle stands in for A⁻¹,
	// to a small factor, for which there is room below WorstError.
	davidsonTolerance = 1e-11
	// Rounding the vector alone makes that norm about ε/√λ, which is 7e-12 at this λ. So smaller
	// eigenvalues cannot be confirmed.
	multigridFloor = 1e-9
)

// These limits are empirical.
const (
	davidsonSteps = 600
	davidsonStall = 100 // steps in which the residual must halve
	davidsonBasis = 7   // vectors at which the search restarts
	davidsonKept  = 3   // Ritz vectors at a restart, beside the one of the step before
)

// errUnconfirmed hands the work over to elimination.
var errUnconfirmed = errors.New("multigrid could not confirm its answer")

// davidson is a search for the lowest eigenvector of A that is orthogonal to the locked ones, by the
// generalised Davidson method with "+1" restarts (Stathopoulos). Each step adds the preconditioned
// residual to a small basis, and takes the lowest Ritz vector. Here θ is λ itself.
type davidson struct {
	*solver
	grid          *multigrid.Hierarchy
	basis, images [][]float64 // orthonormal vectors, and A times them; spare ones lie past the ends
	residual      []float64
}

// byMultigrid finds the eigenpairs one at a time.
func (s *solver) byMultigrid(grid *multigrid.Hierarchy) error {
	n := s.net.Len()
	d := &davidson{solver: s, grid: grid, residual: budget.Make[float64](n)}
	for range davidsonBasis + 1 {
		d.basis, d.images = append(d.basis, budget.Make[float64](n)), append(d.images, budget.Make[float64](n))
	}
	for {
		p, err := d.run()
		if err != nil || p.vector == nil || s.lock(p.value, p) {
			return err
		}
	}
}

// run returns no vector if the lowest unknown eigenvalue is clearly not wanted.
func (d *davidson) run() (pair, error) {
	locked, stage := d.locked(), d.stage(0)
	cutoff := math.Inf(1)
	if len(d.known) >= d.count {
		cutoff = d.cutoff().Float64()
	}
	h := mat.NewSymDense(davidsonBasis, nil)
	start := budget.Make[float64](d.net.Len())
	d.random(start)
	vec.Orthogonalise(start, locked)
	d.grid.Solve(d.basis[0], start)
	var previous []float64           // the coefficients of the Ritz vector of the step before
	least, leastAt := math.Inf(1), 0 // the residual when it last halved, and the step
	for m, step := 0, 0; step < davidsonSteps && step < leastAt+davidsonStall; step++ {
		_, norm := vec.Orthogonalise(d.basis[m], slices.Concat(locked, d.basis[:m]))
		vec.Scale(1/norm, d.basis[m])
		d.grid.Multiply(d.images[m], d.basis[m])
		m++
		for i, c := range vec.Inners(d.basis[:m], d.images[m-1]) {
			h.SetSym(i, m-1, c)
		}
		pairs, err := ritzPairs(h.SliceSym(0, m))
		if err != nil || pairs[m-1].theta < multigridFloor {
			break
		}
		slices.Reverse(pairs)
		value, best := pairs[0].theta, pairs[0].vector
		if m == davidsonBasis {
			m, best = d.restart(h, pairs, previous), []float64{1}
		}
		previous = best

		par.Blocks(len(start), func(lo, hi int) {
			r := d.residual[lo:hi]
			clear(r)
			for j, c := range best {
				vec.Axpy(c, d.images[j][lo:hi], r)
				vec.Axpy(-value*c, d.basis[j][lo:hi], r)
			}
		})
		residualNorm := d.precondition(d.basis[m], locked, value)
		// This is the residual test of [search.nothingAboveCutoff], for the operator A⁻¹.
		if residualNorm <= missRisk*(1-cutoff/value) {
			return pair{}, nil
		}
		if residualNorm <= davidsonTolerance/2 { // with a margin for the drift of d.images from A·d.basis
			clear(start)
			vec.AddCombination(start, 1, d.basis, best)
			return d.confirm(start, locked)
		}
		if residualNorm < least/2 {
			least, leastAt = residualNorm, step
		}
		if err := progress.Report(d.ctx, stage, progressOf(residualNorm)); err != nil {
			return pair{}, err
		}
	}
	return pair{}, errUnconfirmed
}

// precondition applies a cycle to the residual, and returns the norm that davidsonTolerance bounds.
func (d *davidson) precondition(dst []float64, locked [][]float64, value float64) float64 {
	vec.AddCombination(d.residual, -1, locked, vec.Inners(locked, d.residual))
	d.grid.Solve(dst, d.residual)
	return math.Sqrt(math.Abs(vec.Inner(dst, d.residual)) / value)
}

// confirm computes the value and the residual afresh from the vector alone.
func (d *davidson) confirm(psi []float64, locked [][]float64) (pair, error) {
	d.grid.Multiply(d.residual, psi)
	value := vec.Inner(psi, d.residual) / vec.Inner(psi, psi)
	vec.Axpy(-value, psi, d.residual)
	if residualNorm := d.precondition(d.basis[0], locked, value); residualNorm <= davidsonTolerance {
		return pair{wide.From(value), 2*residualNorm + 16*epsilon, psi}, nil
	}
	return pair{}, errUnconfirmed
}

// restart shrinks the basis to the lowest Ritz vectors and the one of the step before, which
// keeps the speed of conjugate gradients. It returns the new size.
func (d *davidson) restart(h *mat.SymDense, pairs []ritz, previous []float64) int {
	coefs := coefficients(pairs[:davidsonKept])
	last := make([]float64, len(pairs))
	copy(last, previous)
	if _, norm := vec.Orthogonalise(last, coefs); norm > 0 {
		floats.Scale(1/norm, last)
		coefs = append(coefs, last)
	}
	vec.Rotate(d.basis, coefs)
	vec.Rotate(d.images, coefs)
	h.Zero()
	for j := range coefs {
		for i, c := range vec.Inners(d.basis[j:len(coefs)], d.images[j]) {
			h.SetSym(j, j+i, c)
		}
	}
	return len(coefs)
}
