package metro

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/vec"
)

// A Chain is a reversible Markov chain on the states 0 to Len()-1. It never changes once made,
// and is safe for concurrent use.
//
// On a grid the states are the cells, the last axis varying fastest: cell (i, j) of an m x n
// grid is state i*n + j. A state of density zero keeps its number but is removed from the chain.
type Chain struct {
	size     int
	net      *network.Network // on the states that are not removed
	live     network.Subset
	logTotal float64   // the sum of the masses of net
	untamed  []float64 // the true log masses, if those of net had to be brought into range
	logPeak  float64   // the greatest log mass as it was given, which was taken off them all
	lo, hi   []float64
	axes     []gridAxis
	oneWay   string // names the proposals that are never accepted for want of their reverses
}

// newChain takes over the log masses of all the states. connect joins those that are not removed.
func newChain(logMass []float64, connect func(logMass []float64, live network.Subset) *network.Network) *Chain {
	c := &Chain{size: len(logMass), logPeak: floats.Max(logMass)}
	c.live, logMass = network.Support(logMass)
	c.untamed = network.Tame(logMass)
	c.net = connect(logMass, c.live)
	c.logTotal = math.Log(vec.Inner(c.net.Root, c.net.Root))
	return c
}

func (c *Chain) logMass(i int32) float64 {
	if c.untamed != nil {
		return c.untamed[i]
	}
	return c.net.LogMass[i]
}

// Len returns the number of states, removed ones included.
func (c *Chain) Len() int { return c.size }

// Removed returns the number of states of density zero.
func (c *Chain) Removed() int { return c.size - c.net.Len() }

// Pieces returns the number of sets of states between which the chain cannot move.
// The gap is 0 unless it is 1.
func (c *Chain) Pieces() int { return c.net.Pieces }

// Dim returns the number of axes of a grid, and 0 for a chain that is not a grid.
func (c *Chain) Dim() int { return len(c.lo) }

// Shape returns the number of cells along each axis, or nil for a chain that is not a grid.
func (c *Chain) Shape() []int {
	if c.Dim() == 0 {
		return nil
	}
	return slices.Clone(c.net.Lattice.Shape)
}

// Box returns the bounds of a grid on each axis, or nil for a chain that is not a grid.
func (c *Chain) Box() (lo, hi []float64) { return slices.Clone(c.lo), slices.Clone(c.hi) }

// IsPeriodic reports whether the two ends of an axis of a grid are joined.
func (c *Chain) IsPeriodic(axis int) bool { return c.Dim() > 0 && c.net.Lattice.Periodic[axis] }

// Centres returns the coordinates of the cell centres along an axis of a grid. Each is the float64
// nearest to the exact centre, with a bound such as 0.1 taken as the decimal that it prints as.
func (c *Chain) Centres(axis int) []float64 {
	if axis < 0 || axis >= c.Dim() {
		panic(fmt.Sprintf("metro: axis %d of a chain with %d axes", axis, c.Dim()))
	}
	return c.axes[axis].centres()
}

// Point returns the centre of a state's cell. It is empty for a chain that is not a grid.
func (c *Chain) Point(state int) []float64 {
	c.checkState(state)
	return pointOf(c.axes, state)
}

// LogPi returns the logarithm of the stationary probability of each state: -Inf at a removed one.
func (c *Chain) LogPi() []float64 {
	return c.field(math.Inf(-1), func(i int) float64 { return c.logMass(int32(i)) - c.logTotal })
}

// LogMoves yields each state y other than x to which the chain can move from x, with log M(x, y).
func (c *Chain) LogMoves(x int) iter.Seq2[int, float64] {
	c.checkState(x)
	return func(yield func(int, float64) bool) {
		i := c.live.State(x)
		if i < 0 {
			return
		}
		for e := c.net.Start[i]; e < c.net.Start[i+1]; e++ {
			j := c.net.To[e]
			if !yield(c.live.Member(j), c.net.LogSpeed(e)+min(0, c.logMass(j)-c.logMass(i))) {
				return
			}
		}
	}
}

// Warning says why the gap is 0, and names any proposal that is never accepted because it has no
// reverse. It is empty if there is nothing to say.
func (c *Chain) Warning() string { return joinWarnings(c.piecesWarning(), c.oneWay) }

func joinWarnings(warnings ...string) string {
	return strings.Join(slices.DeleteFunc(warnings, func(w string) bool { return w == "" }), "; ")
}

func (c *Chain) piecesWarning() string {
	if c.net.Pieces <= 1 {
		return ""
	}
	other := c.live.Member(int32(slices.Index(c.net.Piece, 1)))
	return fmt.Sprintf("the gap is 0: the chain falls into %d pieces, and cannot move between %s and %s",
		c.net.Pieces, c.name(c.live.Member(0)), c.name(other))
}

// String describes the chain in one line.
func (c *Chain) String() string {
	if c == nil || c.net == nil {
		return "empty chain"
	}
	s := fmt.Sprintf("reversible chain on %d states with %d edges", c.size, len(c.net.To)/2)
	if c.Dim() > 0 {
		s = fmt.Sprintf("Metropolis chain on %s cells of %s", formatShape(c.Shape()), density.FormatBox(c.lo, c.hi))
	}
	for axis := range c.Dim() {
		if c.IsPeriodic(axis) {
			s += fmt.Sprintf(", axis %d periodic", axis)
		}
	}
	if c.Removed() > 0 {
		s += fmt.Sprintf(", %d removed", c.Removed())
	}
	if warning := c.Warning(); warning != "" {
		s += "; " + warning
	}
	return s
}

// field spreads a function of the states of the network over all the states.
func (c *Chain) field(removed float64, f func(i int) float64) []float64 {
	values := make([]float64, c.size)
	for state := range values {
		values[state] = removed
		if i := c.live.State(state); i >= 0 {
			values[state] = f(int(i))
		}
	}
	return values
}

func (c *Chain) name(state int) string {
	if c.Dim() == 0 {
		return fmt.Sprintf("state %d", state)
	}
	return density.FormatPoint(c.Point(state))
}

func (c *Chain) checkState(state int) {
	if state < 0 || state >= c.size {
		panic(fmt.Sprintf("metro: state %d of a chain whose states are 0 to %d", state, c.size-1))
	}
}

func formatShape(shape []int) string {
	parts := make([]string, len(shape))
	for i, n := range shape {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, " x ")
}
