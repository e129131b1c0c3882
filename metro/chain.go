package metro

import "slices"

// A Chain is a reversible Markov chain on the states 0 to Len()-1. It never changes once made.
//
// On a grid the states are the cells, the last axis varying fastest: cell (i, j) of an m x n
// grid is state i*n + j. A cell of density zero keeps its number but is removed from the chain.
type Chain struct {
	logPi  []float64
	shape  []int
	lo, hi []float64
}

// Len returns the number of states, removed ones included.
func (c *Chain) Len() int { return len(c.logPi) }

// Dim returns the number of axes of a grid, and 0 for a chain that is not a grid.
func (c *Chain) Dim() int { return len(c.shape) }

// Shape returns the number of cells along each axis, or nil for a chain that is not a grid.
func (c *Chain) Shape() []int { return slices.Clone(c.shape) }

// Box returns the bounds of a grid on each axis, or nil for a chain that is not a grid.
func (c *Chain) Box() (lo, hi []float64) { return slices.Clone(c.lo), slices.Clone(c.hi) }

// Centres returns the coordinates of the cell centres along an axis.
func (c *Chain) Centres(axis int) []float64 {
	x := make([]float64, c.shape[axis])
	for i := range x {
		x[i] = c.lo[axis] + (c.hi[axis]-c.lo[axis])*((float64(i)+0.5)/float64(len(x)))
	}
	return x
}

// LogPi returns the logarithm of the stationary probability of each state: -Inf at a removed one.
func (c *Chain) LogPi() []float64 { return slices.Clone(c.logPi) }
