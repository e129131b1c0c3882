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

	clock  float64     // that of Chain, which an anchor may give up
	psi    [][]float64 // the unit eigenvectors √π·φ by state, 0 at removed states
	lo, hi []int       // rank j is in the eigenspace of ranks lo[j] up to hi[j]. Rank 0 is alone in its own.
	asked  int         // the highest rank that was solved for
	seen   int         // the highest rank known to be a copy of that one
}

// NewFrame solves a chain up to a rank, or as far as it has eigenvalues. It leaves out the last
// eigenspace if that goes on past the rank.
func NewFrame(ctx context.Context, c *markov.Chain, rank int) (*Frame, error) {
	rank = min(rank, c.Net.Len()-1)
	s, err := Lowest(ctx, c, rank)
	if err != nil {
		return nil, err
	}
	f := &Frame{Chain: c, Values: s.Values[:s.wholeEigenspaces(c)], clock: c.Clock, asked: rank, seen: s.First[rank] + s.Copies[rank] - 1}
	for lo, hi := 0, 1; lo < len(f.Values); lo, hi = hi, eigenspaceEnd(f.Values, hi) {
		for _, mode := range s.Modes[lo:hi] {
			f.psi = append(f.psi, c.Field(0, func(i int) float64 { return mode.Psi[i].Float64() }))
			f.lo, f.hi = append(f.lo, lo), append(f.hi, hi)
		}
	}
	return f, nil
}

// wholeEigenspaces returns the number of eigenvalues, less the last eigenspace if that goes on past them.
func (s *Spectrum) wholeEigenspaces(c *markov.Chain) (end int) {
	n := len(s.Values)
	if n == c.Net.Len() || s.First[n-1]+s.Copies[n-1] <= n && !s.MoreCopies {
		return n
	}
	for end = 1; eigenspaceEnd(s.Values, end) < n; {
		end = eigenspaceEnd(s.Values, end)
	}
	return end
}

// eigenspaceEnd returns the index after the last of some ascending values that is a copy of values[lo].
func eigenspaceEnd(values []wide.Float, lo int) (hi int) {
	for hi = lo + 1; hi < len(values) && logDistance(values[hi-1], values[hi]) <= sameLevel; {
		hi++
	}
	return hi
}

// bytes returns about how much memory the frame and its chain hold.
func (f *Frame) bytes() float64 {
	g := f.Chain.Net
	return float64(8*len(f.psi)*f.Chain.Size + 24*g.Len() + 4*len(g.To) + 8*len(g.LogSpeeds))
}

// Wider returns the rank to solve for if the frame has proved too small, or false if it has every eigenvalue.
func (f *Frame) Wider() (rank int, ok bool) {
	return max(2*f.asked, f.seen+1), f.asked < f.Chain.Net.Len()-1
}

// answers reports whether the frame can stand for NewFrame(c, rank).
func (f *Frame) answers(c *markov.Chain, rank int) bool {
	if f == nil || f.asked < min(rank, c.Net.Len()-1) || f.clock != c.Clock || !sameStates(f.Chain, c) {
		return false
	}
	a, b := f.Chain.Net, c.Net
	return slices.Equal(a.LogMass, b.LogMass) && slices.Equal(a.LogSpeeds, b.LogSpeeds) && slices.Equal(a.Start, b.Start) && slices.Equal(a.To, b.To)
}

// sameStates reports whether two chains have the same shape, and the same states at their nodes.
func sameStates(a, b *markov.Chain) bool {
	if a.Size != b.Size || a.Net.Len() != b.Net.Len() || !slices.Equal(a.Grid.Shape(), b.Grid.Shape()) {
		return false
	}
	for node := range int32(a.Net.Len()) {
		if a.Live.Member(node) != b.Live.Member(node) {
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
func innerProducts(ctx context.Context, from, to *Frame) ([][]float64, error) {
	products := make([][]float64, len(from.psi))
	for i, psi := range from.psi {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		psi, err := layOn(psi, from.Chain, to.Chain)
		if err != nil {
			return nil, err
		}
		products[i] = vec.Inners(to.psi, psi)
	}
	return products, nil
}

// layOn takes a vector on the states of one chain to those of another. Between chains of one size and
// shape it is unchanged. On grids of different shapes it is a step function on the box, and the two
// boxes are laid on each other.
func layOn(psi []float64, from, to *markov.Chain) ([]float64, error) {
	switch a, b := from.Grid.Shape(), to.Grid.Shape(); {
	case len(a) == len(b) && !slices.Equal(a, b):
		return projectOnGrid(psi, a, b), nil
	case from.Size != to.Size || len(a) != len(b) && len(a) > 0 && len(b) > 0:
		return nil, fmt.Errorf("metro: eigenfunctions on %s cannot be compared with those on %s: "+
			"give every chain the same states, with a density of zero at those it lacks, or use grids of one dimension",
			describeStates(from), describeStates(to))
	}
	return psi, nil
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
