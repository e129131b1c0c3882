// Package pcca finds metastable sets from the slow eigenfunctions of a chain, by robust Perron cluster
// analysis (PCCA+).
//
// The k memberships χ lie in the span of the first k eigenfunctions, are nowhere negative, and sum to 1.
// The crispness of one is π(χ²)/π(χ), which is 1 only for an indicator. The memberships start from the
// states that span the largest simplex among the eigenfunctions' values, and then climb to a local
// maximum of their total crispness.
//
// Eigenfunctions are scaled to a maximum norm of 1, and sums under π are in wide numbers, so a set is
// found however improbable it is.
package pcca

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

// Accuracy is the absolute error that a membership inherits from the eigenfunctions. Smaller values are
// set to 0, or else their noise in a probable set would outweigh the whole of an improbable one.
const Accuracy = 1e-9

// A Clustering divides the nodes of a chain into sets, in order of falling probability.
type Clustering struct {
	Memberships [][]float64 // for each set, by node
	Crispness   []float64
	Sets        [][]int32    // the nodes at which each membership is the greatest
	Mass        []wide.Float // of those nodes under π
	Fastest     wide.Float   // the last eigenvalue that was used
}

// Find returns k metastable sets, for k from 2 to the number of nodes.
func Find(ctx context.Context, c *markov.Chain, k int) (*Clustering, error) {
	n := c.Net.Len()
	if err := budget.Check(fmt.Sprintf("finding %d sets among %d states", k, n), 64*float64(k)*float64(n)); err != nil {
		return nil, fmt.Errorf("metro: %w", err)
	}
	s, err := spectrum.Lowest(ctx, c, k-1)
	if err != nil {
		return nil, err
	}
	if first, copies := s.First[k-1], s.Copies[k-1]; first+copies > k {
		remedy := fmt.Sprintf("ask for %d", first+copies)
		if first >= 2 {
			remedy += fmt.Sprintf(" or %d", first)
		}
		return nil, fmt.Errorf("metro: the eigenvalues %d and %d are equal, so the slow modes do not single out %d sets: %s", k-1, k, k, remedy)
	}
	if modes := s.Incomplete(); modes != nil {
		return nil, fmt.Errorf("metro: rounding hides the eigenfunctions %v where π is tiny, so they define no sets: ask for fewer than %d, or use a finer grid or a smaller box", modes, k)
	}
	chi := make(memberships, k)
	for j := range chi {
		chi[j] = make([]float64, n)
		norm := s.MaxNorm(j)
		for i := range n {
			phi, _ := s.Phi(j, i)
			chi[j][i] = phi.Div(norm).Float64()
		}
	}
	vertices := chi.toInnerSimplex()
	if vertices == nil {
		return nil, fmt.Errorf("metro: the first %d eigenfunctions differ only by rounding where they are large, as for wells of equal depth and very unequal weight: "+
			"raise the temperature, or name the wells with Where", k)
	}
	pi := c.Pi()
	if chi, err = chi.sharpened(ctx, pi, vertices); err != nil {
		return nil, err
	}
	sets, mass := chi.sets(pi)
	if slices.ContainsFunc(sets, func(set []int32) bool { return set == nil }) {
		return nil, fmt.Errorf("metro: the chain does not have %d metastable sets, since some membership is nowhere the greatest: choose a number after which the eigenvalues of Eigen jump", k)
	}
	r := chi.clustering(pi, sets, mass)
	r.Fastest = s.Values[k-1]
	return r, nil
}

// memberships holds a function of the nodes for each set.
type memberships [][]float64

// toInnerSimplex turns a basis into the one whose functions are each 1 at one of k vertices, and 0 at
// the others. Each vertex is the node farthest from the span of the earlier ones. It returns them, or nil if
// that distance is so small that it would magnify the errors of the basis beyond use.
func (chi memberships) toInnerSimplex() []int {
	const leastDistance = 1e-5
	k, n := len(chi), len(chi[0])
	residual := chi.clone()
	vertices, lengths, direction := make([]int, k), make([]float64, n), make([]float64, k)
	for v := range vertices {
		clear(lengths)
		for _, f := range residual {
			for i, x := range f {
				lengths[i] += x * x
			}
		}
		vertices[v] = floats.MaxIdx(lengths)
		distance := math.Sqrt(lengths[vertices[v]])
		if distance < leastDistance {
			return nil
		}
		clear(lengths)
		for j, f := range residual {
			direction[j] = f[vertices[v]] / distance
			floats.AddScaled(lengths, direction[j], f)
		}
		for j, f := range residual {
			floats.AddScaled(f, -direction[j], lengths)
		}
	}
	for v, node := range vertices { // Gauss-Jordan elimination, with partial pivoting
		for j := v + 1; j < k; j++ {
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
	return vertices
}

// makeFeasible raises each function until it is nowhere negative, and scales them all to a sum of 1.
func (chi memberships) makeFeasible() {
	total := 1.0
	for _, f := range chi {
		if least := floats.Min(f); least < -Accuracy {
			floats.AddConst(-least, f)
			total -= least
		}
	}
	for _, f := range chi {
		floats.Scale(1/total, f)
	}
}

func (chi memberships) clone() memberships {
	copied := make(memberships, len(chi))
	for j, f := range chi {
		copied[j] = slices.Clone(f)
	}
	return copied
}

// greatest returns the set whose membership is greatest at a node. Ties go to the first, so that rounding
// does not speckle a well that lies midway between two sets.
func (chi memberships) greatest(node int) (set int) {
	for j, f := range chi {
		if f[node] > chi[set][node]+Accuracy {
			set = j
		}
	}
	return set
}

// sets returns the nodes at which each membership is the greatest, and their probability.
func (chi memberships) sets(pi []wide.Float) (sets [][]int32, mass []wide.Float) {
	sets, mass = make([][]int32, len(chi)), make([]wide.Float, len(chi))
	for node, p := range pi {
		set := chi.greatest(node)
		sets[set], mass[set] = append(sets[set], int32(node)), mass[set].Add(p)
	}
	return sets, mass
}

// clustering takes over the memberships, and orders the sets.
func (chi memberships) clustering(pi []wide.Float, sets [][]int32, mass []wide.Float) *Clustering {
	order := make([]int, len(chi))
	for j, f := range chi {
		order[j] = j
		for node, x := range f {
			f[node] = min(denoised(x), 1)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		// Rounding must not choose between sets that are mirror images.
		if excess := mass[b].Div(mass[a]).Log(); math.Abs(excess) > Accuracy {
			return int(math.Copysign(1, excess))
		}
		return int(sets[a][0] - sets[b][0])
	})
	r := new(Clustering)
	for _, j := range order {
		r.Memberships, r.Crispness = append(r.Memberships, chi[j]), append(r.Crispness, momentsOf(chi[j], pi).crispness)
		r.Sets, r.Mass = append(r.Sets, sets[j]), append(r.Mass, mass[j])
	}
	return r
}

func denoised(x float64) float64 {
	if x < Accuracy {
		return 0
	}
	return x
}
