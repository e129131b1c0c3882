package metro

import (
	"context"
	"errors"
	"fmt"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/paths"
	"metrolab/metro/internal/wide"
)

// The limits of the families of paths that are not linear in the states. The pairs are the
// states times the targets.
const (
	// MaxPathPairs limits the pairs of [ShortestPaths] and [PathsBy].
	MaxPathPairs = 1 << 24
	// MaxStraightSteps limits the steps in all the [StraightPaths] together, as estimated from the shape.
	MaxStraightSteps = 1e9
	// MaxListedSteps limits the steps in all the paths of [PathsBy] together.
	MaxListedSteps = 1 << 27
)

// A Route chooses a path from each state to each target. Its zero value is [AxisPaths] on a grid
// with no cell removed. On any other chain it is ShortestPaths(nil) up to 256 states, and then [SpreadPaths].
type Route struct {
	name   string
	family func(ctx context.Context, c *Chain, d paths.Demand) (paths.Family, error)
}

// AxisPaths correct the first coordinate, then the second, and so on. They never cross a periodic
// edge. Their cost is linear in the states.
func AxisPaths() Route {
	return Route{"axis paths", func(_ context.Context, c *Chain, d paths.Demand) (paths.Family, error) {
		if !c.core.Net.Lattice.JoinsNeighbours() {
			return nil, errors.New("metro: axis paths need a grid with a step of one cell along each axis: use ShortestPaths")
		}
		return paths.ByAxis(d), nil
	}}
}

// StraightPaths follow the staircase of cells that the segment between two centres passes through.
// They never cross a periodic edge. Every step of every path is visited: see [MaxStraightSteps].
func StraightPaths() Route {
	return Route{"straight paths", func(_ context.Context, c *Chain, d paths.Demand) (paths.Family, error) {
		if !c.core.Net.Lattice.JoinsNeighbours() {
			return nil, errors.New("metro: straight paths need a grid with a step of one cell along each axis: use ShortestPaths")
		}
		if steps := d.Pairs() * c.meanSteps(); steps > MaxStraightSteps {
			return nil, fmt.Errorf("metro: straight paths on this grid have about %.2g steps, and the limit is %g: use AxisPaths, a coarser grid or fewer targets", steps, MaxStraightSteps)
		}
		return paths.Straight(d), nil
	}}
}

// meanSteps returns about the mean number of steps between two cells of a grid: two uniform points of
// an interval are a third of it apart.
func (c *Chain) meanSteps() (steps float64) {
	for _, n := range c.Shape() {
		steps += float64(n) / 3
	}
	return steps
}

// ShortestPaths have the least total cost, and serve any chain. The cost is asked once for each
// edge, and must be positive and finite. A nil cost is 1/Q, which keeps paths where the density is
// high. See [MaxPathPairs].
func ShortestPaths(cost func(Edge) float64) Route {
	return Route{"shortest paths", func(ctx context.Context, c *Chain, d paths.Demand) (paths.Family, error) {
		if err := checkPairs(d); err != nil {
			return nil, err
		}
		costs, err := c.onEdges(ctx, func(e Edge) (wide.Float, error) {
			if cost == nil {
				return wide.Exp(-e.flow), nil
			}
			return c.positiveOn(e, "cost", cost(e))
		})
		if err != nil {
			return nil, err
		}
		return paths.Shortest(ctx, d, costs)
	}}
}

// SpreadPaths serve any chain, keep where the density is high, and avoid each other, so that they fill a
// passage evenly. They follow about 2√states spanning trees, each for the targets near its root.
func SpreadPaths() Route {
	return Route{"spread paths", func(ctx context.Context, c *Chain, d paths.Demand) (paths.Family, error) {
		f, err := paths.Spread(ctx, d, c.core.Flows())
		if err != nil {
			return nil, markov.SolverError(ctx, err)
		}
		return f, nil
	}}
}

// PathsBy takes the paths from a function, which returns the states from one state to another, both
// included. It is called once for each pair, and each of its steps must be a move of the chain.
// See [MaxPathPairs] and [MaxListedSteps].
func PathsBy(path func(from, to int) []int) Route {
	return Route{"your paths", func(ctx context.Context, c *Chain, d paths.Demand) (paths.Family, error) {
		if path == nil {
			return nil, errors.New("metro: PathsBy has a nil function")
		}
		if err := checkPairs(d); err != nil {
			return nil, err
		}
		return paths.Listed(ctx, d, func(arcs []int32, x, y int32) ([]int32, error) {
			from, to := c.core.Live.Member(x), c.core.Live.Member(y)
			arcs, err := c.appendArcs(arcs, from, to, path(from, to))
			if err != nil {
				return nil, fmt.Errorf("metro: the path from state %d to state %d %w", from, to, err)
			}
			return arcs, nil
		})
	}}
}

// appendArcs checks a path, and appends its arcs.
func (c *Chain) appendArcs(arcs []int32, from, to int, path []int) ([]int32, error) {
	switch {
	case len(path) == 0:
		return nil, errors.New("is empty: list its states, with both ends")
	case path[0] != from || path[len(path)-1] != to:
		return nil, fmt.Errorf("runs from %d to %d: list its states, with both ends", path[0], path[len(path)-1])
	case len(arcs)+len(path) > MaxListedSteps:
		return nil, fmt.Errorf("takes the paths past their limit of %d steps: use a coarser grid or fewer targets", MaxListedSteps)
	}
	for k, next := range path[1:] {
		if next < 0 || next >= c.core.Size {
			return nil, fmt.Errorf("visits state %d, but the states are 0 to %d", next, c.core.Size-1)
		}
		e := paths.Arc(c.core.Net, c.core.Live.State(path[k]), c.core.Live.State(next))
		if e < 0 {
			return nil, fmt.Errorf("steps from %d to %d, which is not a move of the chain", path[k], next)
		}
		arcs = append(arcs, e)
	}
	return arcs, nil
}

func checkPairs(d paths.Demand) error {
	if d.Pairs() > MaxPathPairs {
		return fmt.Errorf("metro: %d states and %d targets need %.0f paths, and the limit is %d: use SpreadPaths, or fewer targets, as with To: metro.Peak()",
			d.Net.Len(), len(d.Targets), d.Pairs(), MaxPathPairs)
	}
	return nil
}

// String names the family.
func (r Route) String() string {
	if r.family == nil {
		return "default paths"
	}
	return r.name
}

func (r Route) orDefault(c *Chain) Route {
	const fewStates = 256 // on so few, paths have little room to spread
	switch {
	case r.family != nil:
		return r
	case c.core.Net.Lattice.JoinsNeighbours() && c.Removed() == 0:
		return AxisPaths()
	case c.core.Net.Len() <= fewStates:
		return ShortestPaths(nil)
	}
	return SpreadPaths()
}
