package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// A generator multiplies by A, on a connected network whose √m does not underflow.
type generator struct {
	net   *network.Network
	rates []float64 // of the arcs
	leave []float64 // their sums, the diagonal of A
	null  []float64 // √π
}

func newGenerator(g *network.Network) *generator {
	a := &generator{net: g, rates: make([]float64, len(g.To)), leave: make([]float64, g.Len()), null: slices.Clone(g.Root)}
	vec.Scale(1/vec.Norm(a.null), a.null)
	par.Blocks(g.Len(), func(lo, hi int) {
		logSpeed, speed := 0.0, 1.0 // most chains have one speed, which is not worth an exponential for each arc
		for i := lo; i < hi; i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				if l := g.LogSpeed(e); l != logSpeed {
					logSpeed, speed = l, math.Exp(l)
				}
				ratio := min(1, g.Root[g.To[e]]/g.Root[i])
				a.rates[e] = speed * ratio * ratio
				a.leave[i] += a.rates[e]
			}
		}
	})
	return a
}

// centre removes the component along √π.
func (a *generator) centre(psi []float64) { vec.Axpy(-vec.Inner(a.null, psi), a.null, psi) }

// images returns Aψ for each ψ. It sums differences of φ, so a slow eigenvector suffers no cancellation.
func (a *generator) images(basis [][]float64) [][]float64 {
	g, images := a.net, vec.NewBlock(len(basis), a.net.Len())
	par.With(len(basis), func() []float64 { return make([]float64, g.Len()) }, func(phi []float64, j int, _ bool) {
		floats.DivTo(phi, basis[j], g.Root)
		image := images[j]
		for i, here := range phi {
			var sum float64
			rates := a.rates[g.Start[i]:g.Start[i+1]]
			for e, to := range g.Neighbours(int32(i)) {
				sum += rates[e] * (here - phi[to])
			}
			image[i] = sum * g.Root[i]
		}
	})
	return images
}

// rayleighRitz returns the Ritz pairs of A on the span of some vectors of about norm 1, given their images.
// They ascend, and each vector is given by its coefficients. There are fewer pairs than vectors if
// those are nearly dependent.
func rayleighRitz(basis, images [][]float64) ([]ritz, error) {
	// A direction of a smaller squared norm is left out. The others have Rayleigh quotients that are
	// right to ε/dependent of the greatest, far less than the gap of a window.
	const dependent = 1e-10
	m := len(basis)
	gram, energy := mat.NewSymDense(m, nil), mat.NewSymDense(m, nil)
	for j, products := range vec.BlockInners(slices.Concat(basis, images), basis) {
		for i := j; i < m; i++ {
			gram.SetSym(j, i, products[i])
			energy.SetSym(j, i, products[m+i])
		}
	}
	directions, err := ritzPairs(gram)
	if err != nil {
		return nil, err
	}
	var orthonormal []*mat.VecDense
	for _, d := range directions {
		if d.theta > dependent {
			floats.Scale(1/math.Sqrt(d.theta), d.vector)
			orthonormal = append(orthonormal, mat.NewVecDense(m, d.vector))
		}
	}
	if orthonormal == nil {
		return nil, ErrColdStart
	}
	projected := mat.NewSymDense(len(orthonormal), nil)
	for j, u := range orthonormal {
		for i, v := range orthonormal[:j+1] {
			projected.SetSym(i, j, mat.Inner(u, energy, v))
		}
	}
	pairs, err := ritzPairs(projected)
	for i, p := range pairs {
		pairs[i].vector = make([]float64, m)
		vec.AddCombination(pairs[i].vector, 1, coefficients(directions), p.vector)
	}
	slices.Reverse(pairs)
	return pairs, err
}
