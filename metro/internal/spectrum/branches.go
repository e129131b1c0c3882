package spectrum

import (
	"context"
	"slices"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// Branches says where k eigenvalues that are being followed lie in one frame, and gives the
// eigenvector of each. Branches are numbered from 0 here. It never changes once made, so a caller
// may keep one and match from it again.
type Branches struct {
	Frame *Frame

	k int
	// list holds the k branches, and then any other copies of their eigenvalues that are tied with them.
	list []branch
}

type branch struct {
	rank int
	// coef is the unit eigenvector, in the basis of the frame. It is 0 outside the eigenspace of rank.
	coef []float64
	// Branches with one tie have always shared an eigenspace. Only their span has a meaning, until they part.
	tie int
}

// Start returns the branches of ranks 1 to k of a chain, which must have more than k nodes.
func Start(ctx context.Context, c *markov.Chain, k int) (*Branches, error) {
	f, err := NewFrame(ctx, c, withMargin(k))
	for err == nil && len(f.Values) <= k {
		rank, _ := f.Wider()
		f, err = NewFrame(ctx, c, rank)
	}
	if err != nil {
		return nil, err
	}
	b := &Branches{Frame: f, k: k}
	for rank := 1; rank <= k; rank++ {
		b.list = append(b.list, branch{rank: rank, coef: unit(len(f.Values), rank)})
	}
	return b.tied(), nil
}

// Rank returns the index of branch j in the spectrum, where λ0 = 0 has the index 0.
func (b *Branches) Rank(j int) int { return b.list[j].rank }

// Value returns the eigenvalue of branch j.
func (b *Branches) Value(j int) wide.Float { return b.Frame.Values[b.list[j].rank] }

// Rate returns the eigenvalue of branch j in the user's unit of time, whereas Value is per step.
func (b *Branches) Rate(j int) wide.Float { return b.Value(j).Scale(b.Frame.clock) }

// Vector returns the unit eigenvector √π·φ of branch j by state, with its sign.
func (b *Branches) Vector(j int) []float64 { return combine(b.Frame.psi, b.list[j].coef) }

// eigenspace returns the ranks, from lo up to hi, that share the eigenvalue of branch j.
func (b *Branches) eigenspace(j int) (lo, hi int) {
	return b.Frame.lo[b.Rank(j)], b.Frame.hi[b.Rank(j)]
}

// tiedWith counts the branches and copies that are tied with branch j, itself included.
func (b *Branches) tiedWith(j int) (n int) {
	for _, br := range b.list {
		if br.tie == b.list[j].tie {
			n++
		}
	}
	return n
}

// in returns the same branches in another copy of their frame.
func (b *Branches) in(f *Frame) *Branches { return &Branches{Frame: f, k: b.k, list: b.list} }

// Reach returns the rank up to which to solve the next chain.
func (b *Branches) Reach() int {
	top := 0
	for _, br := range b.list {
		top = max(top, b.Frame.hi[br.rank]-1)
	}
	return withMargin(top)
}

// withMargin leaves room above a rank for the few eigenvalues that a branch passes in a usual step.
func withMargin(rank int) int { return rank + 2 + rank/4 }

// tied returns the same branches, with each tied to the whole of its eigenspace.
func (b *Branches) tied() *Branches {
	f := b.Frame
	t := &Branches{Frame: f, k: b.k, list: slices.Clone(b.list[:b.k])}
	bases, taken := make([][][]float64, len(f.Values)), make([]bool, len(f.Values))
	for j, br := range t.list {
		lo := f.lo[br.rank]
		t.list[j].tie, bases[lo], taken[br.rank] = lo, append(bases[lo], br.coef), true
	}
	for rank, lo := range f.lo {
		if taken[rank] || bases[lo] == nil {
			continue
		}
		// Extend the basis by the eigenvector that has most left outside it.
		var best []float64
		var most float64
		for i := lo; i < f.hi[rank] && most < 1; i++ {
			coef := unit(len(f.Values), i)
			if _, norm := vec.Orthogonalise(coef, bases[lo]); norm > most {
				best, most = coef, norm
			}
		}
		vec.Scale(1/most, best)
		bases[lo], t.list = append(bases[lo], best), append(t.list, branch{rank, best, lo})
	}
	return t
}

// unit returns vector i of the standard basis of n dimensions.
func unit(n, i int) []float64 {
	e := make([]float64, n)
	e[i] = 1
	return e
}

// groupBy returns the numbers from 0 to n-1 in groups of equal key, in the order of their first members.
func groupBy[K comparable](n int, key func(int) K) (groups [][]int) {
	index := make(map[K]int)
	for i := range n {
		g, ok := index[key(i)]
		if !ok {
			g, index[key(i)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}
