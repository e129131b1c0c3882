package spectrum

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// Two eigenvalues, each with the promised error, cannot be told apart within this relative distance.
// Nor can their eigenvectors, so a frame puts them in one eigenspace.
const sameLevel = 2 * eigen.WorstError

// A Frame holds the lowest eigenspaces of one chain of a family, each of them whole, in the form in
// which they are compared with those of another chain. It never changes once made.
type Frame struct {
	Chain *markov.Chain
	// Values holds the eigenvalues by rank, from λ0 = 0.
	Values []wide.Float

	psi    [][]float64 // the unit eigenvectors √π·φ by state, 0 at removed states
	lo, hi []int       // rank j is in the eigenspace of ranks lo[j] up to hi[j]. Rank 0 is alone in its own.
	asked  int         // the highest rank that was solved for
	seen   int         // the highest rank known to be a copy of that one
}

// NewFrame solves a chain up to a rank, or as far as it has eigenvalues. It leaves out the last
// eigenspace if that goes on past the rank.
func NewFrame(ctx context.Context, c *markov.Chain, rank int) (*Frame, error) {
	top := c.Net.Len() - 1
	rank = min(rank, top)
	s, err := Lowest(ctx, c, rank)
	if err != nil {
		return nil, err
	}
	f := &Frame{Chain: c, asked: rank, seen: s.First[rank] + s.Copies[rank] - 1}
	for lo := 0; lo <= rank; {
		hi := lo + 1
		for lo > 0 && hi <= rank && logDistance(s.Values[hi-1], s.Values[hi]) <= sameLevel {
			hi++
		}
		if lo > 0 && hi > rank && rank < top && (f.seen > rank || s.MoreCopies) {
			break
		}
		for _, mode := range s.Modes[lo:hi] {
			f.psi = append(f.psi, c.Field(0, func(i int) float64 { return mode.Psi[i].Float64() }))
			f.lo, f.hi = append(f.lo, lo), append(f.hi, hi)
		}
		lo = hi
	}
	f.Values = s.Values[:len(f.psi)]
	return f, nil
}

// Wider returns the rank to solve for if the frame has proved too small, or false if it has every eigenvalue.
func (f *Frame) Wider() (rank int, ok bool) {
	return max(2*f.asked, f.seen+1), f.asked < f.Chain.Net.Len()-1
}

// answers reports whether the frame can stand for NewFrame(c, rank).
func (f *Frame) answers(c *markov.Chain, rank int) bool {
	if f == nil || f.asked < min(rank, c.Net.Len()-1) || f.Chain.Size != c.Size || !slices.Equal(f.Chain.Grid.Shape(), c.Grid.Shape()) {
		return false
	}
	a, b := f.Chain.Net, c.Net
	if !slices.Equal(a.LogMass, b.LogMass) || !slices.Equal(a.LogSpeeds, b.LogSpeeds) || !slices.Equal(a.Start, b.Start) || !slices.Equal(a.To, b.To) {
		return false
	}
	for node := range int32(a.Len()) {
		if f.Chain.Live.Member(node) != c.Live.Member(node) {
			return false
		}
	}
	return true
}

// logDistance returns |log(a/b)|, which is 0 for two zeros.
func logDistance(a, b wide.Float) float64 {
	switch {
	case a.IsZero() && b.IsZero():
		return 0
	case a.IsZero() || b.IsZero():
		return math.Inf(1)
	}
	return math.Abs(a.Div(b).Log())
}

// innerProducts returns the inner product of each eigenvector of one frame, by row, with each of another.
//
// Chains of one size and shape are compared state by state. On grids of different shapes a vector is
// a step function on the box, and the two boxes are laid on each other.
func innerProducts(ctx context.Context, from, to *Frame) ([][]float64, error) {
	a, b := from.Chain.Grid.Shape(), to.Chain.Grid.Shape()
	resample := len(a) == len(b) && !slices.Equal(a, b)
	if !resample && (from.Chain.Size != to.Chain.Size || len(a) != len(b) && len(a) > 0 && len(b) > 0) {
		return nil, fmt.Errorf("metro: eigenfunctions on %s cannot be compared with those on %s: "+
			"give every chain the same states, with a density of zero at those it lacks, or use grids of one dimension",
			describeStates(from.Chain), describeStates(to.Chain))
	}
	products := make([][]float64, len(from.psi))
	for i, psi := range from.psi {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if resample {
			psi = projectOnGrid(psi, a, b)
		}
		products[i] = vec.Inners(to.psi, psi)
	}
	return products, nil
}

func describeStates(c *markov.Chain) string {
	if len(c.Grid) == 0 {
		return fmt.Sprintf("%d states", c.Size)
	}
	return fmt.Sprintf("a grid of %s cells", grid.FormatShape(c.Grid.Shape()))
}

// projectOnGrid returns the orthogonal projection of a step function on the unit cube onto those of
// another grid. Both are in the basis of the cells' indicators, scaled to norm 1.
func projectOnGrid(x []float64, from, to []int) []float64 {
	outer := 1 // the number of cells in the axes that are done
	for axis, m := range from {
		n, inner := to[axis], len(x)/(outer*m)
		y := make([]float64, outer*n*inner)
		// In units of 1/(mn), old cell i ends at (i+1)·n and new cell j at (j+1)·m.
		for i, j, at := 0, 0, 0; i < m; {
			end := min((i+1)*n, (j+1)*m)
			weight := float64(end-at) / math.Sqrt(float64(m*n))
			for o := range outer {
				vec.Axpy(weight, x[(o*m+i)*inner:][:inner], y[(o*n+j)*inner:])
			}
			i, j, at = end/n, end/m, end
		}
		x, outer = y, outer*n
	}
	return x
}
