package eigen

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

const (
	// Rounding φ leaves a residual of about 1e-9 in energy, too much to bound the error of a value to first order. So
	// all the eigenvectors within coldCluster of the gap are found, each to coldTolerance. The lowest Ritz value on
	// them is then off by about coldTolerance²/coldCluster for each.
	coldTolerance, coldCluster = 2e-8, 1e-3
)

// byReduction finds the gap of a connected chain with deep wells, by multigrid on its [reduction]. It fails with
// [multigrid.ErrUnsuited] if the chain has none.
func (s *solver) byReduction() error {
	landscape, err := s.net.Landscape(s.ctx)
	if err != nil {
		return err
	}
	r := reduce(s.net, landscape)
	if r == nil {
		return multigrid.ErrUnsuited
	}
	k, err := multigrid.NewLaplacian(s.ctx, s.net, r.Quotient)
	if err != nil {
		return err
	}
	n, limits := len(r.mass), coldLimits(r.slow)
	if err := limits.checkMemory(n); err != nil {
		return err
	}
	p := &pencil{
		solver: s, davidsonLimits: limits, k: k, mass: r.mass, total: floats.Sum(r.mass), heaviest: floats.MaxIdx(r.mass),
		basis: vec.NewBlock(limits.size+1, n), images: vec.NewBlock(limits.size+1, n), weighed: make([]float64, n), residual: make([]float64, n),
	}
	for cutoff := math.Inf(1); len(p.found) < n-1 && (len(p.found) < r.slow || r.diffusive); {
		phi, value, err := p.search(cutoff)
		if err != nil {
			return err
		}
		if phi == nil {
			break
		}
		p.found, cutoff = append(p.found, phi), min(cutoff, value*(1+coldCluster))
	}
	h := mat.NewSymDense(len(p.found), nil)
	for j, u := range p.found {
		for i, v := range p.found[:j+1] {
			h.SetSym(i, j, k.Energy(u, v))
		}
	}
	pairs, err := ritzPairs(h)
	if err == nil {
		s.known = []pair{{value: wide.Exp(r.logRate).Scale(pairs[len(pairs)-1].theta), err: davidsonTolerance}}
	}
	return err
}

// coldLimits leaves room in the basis for the eigenvalues of some slow passes, which symmetry may put in one cluster.
func coldLimits(slow int) davidsonLimits {
	limits := multigridLimits
	limits.kept = min(max(limits.kept, slow), plainLimits.kept)
	limits.size = max(limits.size, 2*limits.kept)
	return limits
}

// A pencil is the problem Kφ = λ·diag(mass)·φ on centred functions.
type pencil struct {
	*solver
	davidsonLimits
	k        *multigrid.Laplacian
	mass     []float64
	total    float64
	heaviest int
	found    [][]float64 // eigenvectors, orthonormal in mass

	basis, images     [][]float64 // orthonormal in energy, and K times them
	weighed, residual []float64   // scratch
}

// search finds the lowest eigenpair that is left, or no vector if that is above a cutoff.
//
// It is the iteration of [davidson] with the two forms exchanged. The basis is orthonormal in energy, and the
// mass is projected on it. Then 1/λ is the largest Ritz value, and has a small relative error.
func (p *pencil) search(cutoff float64) (phi []float64, value float64, err error) {
	p.random(p.residual)
	for i, m := range p.mass {
		p.residual[i] *= math.Sqrt(m)
	}
	p.precondition(p.basis[0])

	h, phi := mat.NewSymDense(p.size, nil), make([]float64, len(p.mass))
	var previous []float64
	var stall stallGuard
	for m, step := 0, 0; step < p.steps; step++ {
		m++
		p.extend(p.basis[:m], p.images[:m])
		setColumn(h, p.basis[:m], p.weigh(p.basis[m-1]))
		pairs, err := ritzPairs(h.SliceSym(0, m))
		if err != nil {
			break
		}
		value, best := 1/pairs[0].theta, pairs[0].vector
		if m == p.size {
			m, best = p.restart(p.basis, p.images, pairs, previous), []float64{1}
			for j := range m {
				setColumn(h, p.basis[:j+1], p.weigh(p.basis[j]))
			}
		}
		previous = best

		p.combine(phi, best, value)
		residualNorm := p.precondition(p.basis[m])
		if value > cutoff && residualNorm <= max(missRisk*(1-cutoff/value), coldTolerance) {
			return nil, 0, nil
		}
		if residualNorm <= coldTolerance {
			// The energy of the vector itself shows that its rounding is harmless, and that the images have not drifted.
			vec.Scale(1/math.Sqrt(vec.Inner(phi, p.weigh(phi))), phi)
			if math.Abs(p.k.Energy(phi, phi)/value-1) <= davidsonTolerance/2 {
				return phi, value, nil
			}
			break
		}
		if stall.stalled(residualNorm) {
			break
		}
		if err := progress.Report(p.ctx, "finding the eigenvalue", math.Log(residualNorm)/math.Log(coldTolerance)); err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, errUnconfirmed
}

// combine writes a Ritz vector to phi, and sets the residual.
func (p *pencil) combine(phi, coef []float64, value float64) {
	par.Blocks(len(phi), func(lo, hi int) {
		x, r := phi[lo:hi], p.residual[lo:hi]
		clear(x)
		for j, c := range coef {
			vec.Axpy(c, p.basis[j][lo:hi], x)
		}
		for i, mass := range p.mass[lo:hi] {
			r[i] = -value * mass * x[i]
		}
		for j, c := range coef {
			vec.Axpy(c, p.images[j][lo:hi], r)
		}
	})
}

// precondition writes to dst a rough solution for the residual, centred and orthogonal to the vectors that
// were found. It returns the root of its energy.
func (p *pencil) precondition(dst []float64) float64 {
	// The sum of a residual is 0 but for rounding, which the heaviest state takes up.
	p.residual[p.heaviest] = 0
	p.residual[p.heaviest] = -floats.Sum(p.residual)
	for _, phi := range p.found {
		vec.AddCombination(p.residual, -1, [][]float64{p.weigh(phi)}, []float64{vec.Inner(phi, p.residual)})
	}
	p.k.Solve(dst, p.residual)
	energy := vec.Inner(dst, p.residual)
	p.deflate(dst)
	return math.Sqrt(math.Abs(energy))
}

// deflate centres a function, and projects it off the vectors that were found.
func (p *pencil) deflate(phi []float64) {
	// The heaviest state is first made exactly 0, since its mass would magnify any rounding of the mean.
	floats.AddConst(-phi[p.heaviest], phi)
	floats.AddConst(-vec.Inner(p.mass, phi)/p.total, phi)
	if len(p.found) > 0 {
		vec.AddCombination(phi, -1, p.found, vec.Inners(p.found, p.weigh(phi)))
	}
}

// extend makes the last vector of a basis orthonormal to the others in energy, and finds its image.
func (p *pencil) extend(basis, images [][]float64) {
	last := len(basis) - 1
	v, image := basis[last], images[last]
	for pass := range 2 {
		along := vec.Inners(images[:last], v)
		vec.AddCombination(v, -1, basis, along)
		if pass > 0 {
			p.deflate(v)
		}
		p.k.Multiply(image, v)
		energy := vec.Inner(v, image)
		vec.Scale(1/math.Sqrt(energy), v)
		vec.Scale(1/math.Sqrt(energy), image)
		if floats.Dot(along, along) <= 100*energy { // or else too much has cancelled for one pass
			break
		}
	}
}

// weigh returns a function times the masses, in scratch.
func (p *pencil) weigh(phi []float64) []float64 {
	par.Blocks(len(phi), func(lo, hi int) { floats.MulTo(p.weighed[lo:hi], phi[lo:hi], p.mass[lo:hi]) })
	return p.weighed
}
