package pcca

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/potential"
	"metrolab/metro/internal/spectrum"
)

// innerSimplex returns the basis of the span of the eigenfunctions whose functions are each 1 at one
// vertex and 0 at the others, and those vertices.
func innerSimplex(ctx context.Context, c *markov.Chain, s *spectrum.Spectrum) (memberships, []int, error) {
	k := len(s.Values)
	if s.Incomplete() == nil {
		chi := scaledModes(s)
		if vertices := chi.vertices(); vertices != nil {
			chi.interpolate(vertices)
			return chi, vertices, nil
		}
	}
	// Wells of equal depth share their modes. If their weights are very unequal, each φ is then large only
	// in the lightest. The orthonormal vectors √π·φ still point out the bottoms of all the wells.
	psi := make(memberships, k)
	for j, mode := range s.Modes {
		for _, v := range mode.Psi {
			psi[j] = append(psi[j], v.Float64())
		}
	}
	var bottoms []int32
	vertices := psi.vertices()
	for _, node := range vertices {
		bottoms = append(bottoms, int32(node))
	}
	if bottoms != nil {
		if chi, err := potential.SlowBasis(ctx, c, bottoms, s.Values[k-1]); chi != nil || err != nil {
			return chi, vertices, err
		}
	}
	return nil, nil, fmt.Errorf("metro: the chain does not have %d deep wells, and rounding hides the differences of its slow eigenfunctions where π is tiny: "+
		"choose a number of sets after which the eigenvalues of Eigen jump, or use a smaller box", k)
}

// scaledModes returns the eigenfunctions, each with a maximum norm of 1.
func scaledModes(s *spectrum.Spectrum) memberships {
	modes := make(memberships, len(s.Modes))
	for j, mode := range s.Modes {
		modes[j] = make([]float64, len(mode.Psi))
		norm := s.MaxNorm(j)
		for i := range mode.Psi {
			phi, _ := s.Phi(j, i)
			modes[j][i] = phi.Div(norm).Float64()
		}
	}
	return modes
}

// vertices returns a node for each function, ascending. Each in turn is the one whose values are farthest
// from the span of those of the earlier ones. It returns nil if that distance is so small that it would
// magnify the errors of the functions beyond use.
func (chi memberships) vertices() []int {
	const leastDistance = 1e-4
	residual := chi.clone()
	vertices, sums, direction := make([]int, len(chi)), make([]float64, len(chi[0])), make([]float64, len(chi))
	for v := range vertices {
		clear(sums)
		for _, f := range residual {
			for i, x := range f {
				sums[i] += x * x
			}
		}
		vertices[v] = floats.MaxIdx(sums)
		distance := math.Sqrt(sums[vertices[v]])
		if distance < leastDistance {
			return nil
		}
		clear(sums)
		for j, f := range residual {
			direction[j] = f[vertices[v]] / distance
			floats.AddScaled(sums, direction[j], f)
		}
		for j, f := range residual {
			floats.AddScaled(f, -direction[j], sums)
		}
	}
	slices.Sort(vertices) // rounding decides the order in which mirror images are found
	return vertices
}

// interpolate makes each function 1 at its vertex and 0 at the others, by Gauss-Jordan elimination with
// partial pivoting.
func (chi memberships) interpolate(vertices []int) {
	for v, node := range vertices {
		for j := v + 1; j < len(chi); j++ {
			if math.Abs(chi[j][node]) > math.Abs(chi[v][node]) {
				chi[j], chi[v] = chi[v], chi[j]
			}
		}
		floats.Scale(1/chi[v][node], chi[v])
		for j, f := range chi {
			if j != v {
				floats.AddScaled(f, -f[node], chi[v])
			}
		}
	}
}
