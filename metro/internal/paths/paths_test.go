package paths

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"metrolab/metro/internal/markov/markovtest"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// gridDemand returns random demands on a flat grid, to about half of its cells. It removes the given cells.
func gridDemand(rng *rand.Rand, shape []int, removed ...int) Demand {
	l := &network.Lattice{Shape: shape, Periodic: make([]bool, len(shape))}
	logMass := make([]float64, l.Size())
	for _, cell := range removed {
		logMass[cell] = math.Inf(-1)
	}
	l.Cells, logMass = network.Support(logMass)
	d := Demand{Net: network.FromLattice(logMass, l), Sink: make([]wide.Float, len(logMass))}
	for i := range int32(len(logMass)) {
		if d.Source = append(d.Source, wide.From(rng.Float64())); i == 0 || rng.IntN(2) == 0 {
			d.Targets, d.Sink[i] = append(d.Targets, i), wide.From(rng.Float64())
		}
	}
	return d
}

func randomLengths(t *testing.T, rng *rand.Rand, g *network.Network) []wide.Float {
	return markovtest.Must(OnEdges(t.Context(), g, func(_, _ int32) (wide.Float, error) { return wide.Exp(rng.NormFloat64()), nil }))(t)
}

// arcsOf returns the arcs of a path, and its length.
func arcsOf(g *network.Network, path []int32, length []wide.Float) (arcs []int32, total float64) {
	for k, next := range path[1:] {
		e := Arc(g, path[k], next)
		arcs, total = append(arcs, e), total+length[e].Float64()
	}
	return arcs, total
}

func TestLoadsEqualTheSumsOverPaths(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][]int{{7}, {4, 5}, {3, 1, 4}, {3, 2, 3}, {9, 8}} {
		d := gridDemand(rng, shape)
		length, straight := randomLengths(t, rng, d.Net), Straight(d)
		for name, family := range map[string]Family{
			"axis": ByAxis(d), "straight": straight,
			"shortest": markovtest.Must(Shortest(ctx, d, randomLengths(t, rng, d.Net)))(t),
			"spread":   markovtest.Must(Spread(ctx, d, randomLengths(t, rng, d.Net)))(t),
			"listed": markovtest.Must(Listed(ctx, d, func(arcs []int32, x, y int32) ([]int32, error) {
				more, _ := arcsOf(d.Net, straight.Path(x, y), length)
				return append(arcs, more...), nil
			}))(t),
		} {
			got, want := make([]wide.Float, len(length)), make([]float64, len(length))
			for x, source := range d.Source {
				for _, y := range d.Targets {
					path := family.Path(int32(x), y)
					if path[0] != int32(x) || path[len(path)-1] != y {
						t.Fatalf("%s: the path from %d to %d is %v", name, x, y, path)
					}
					arcs, total := arcsOf(d.Net, path, length)
					for _, e := range arcs {
						want[e] += total * source.Float64() * d.Sink[y].Float64()
					}
				}
			}
			for _, unit := range []wide.Float{wide.From(1), wide.Exp(-2000)} {
				scaled := make([]wide.Float, len(length))
				for e, l := range length {
					scaled[e], got[e] = l.Mul(unit), wide.Float{}
				}
				if err := family.Load(ctx, got, scaled); err != nil {
					t.Fatal(err)
				}
				for e := range got {
					markovtest.Near(t, name+": a load", got[e].Normal().Div(unit).Float64(), want[e], 1e-13)
				}
			}
		}
	}
}

// Costs are least if no arc offers a cheaper way, which is Bellman's condition.
func TestShortestPathsCannotBeImproved(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	d := gridDemand(rng, []int{5, 5}, 7, 12)
	g, cost := d.Net, randomLengths(t, rng, d.Net)
	family := markovtest.Must(Shortest(t.Context(), d, cost))(t)
	for _, y := range d.Targets {
		for x := range int32(g.Len()) {
			_, direct := arcsOf(g, family.Path(x, y), cost)
			for e := g.Start[x]; e < g.Start[x+1]; e++ {
				if _, rest := arcsOf(g, family.Path(g.To[e], y), cost); cost[e].Float64()+rest < direct-1e-12 {
					t.Errorf("from %d to %d it is cheaper by way of %d", x, y, g.To[e])
				}
			}
		}
	}
}

func TestARemovedCellBlocksTheLatticePaths(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	d := gridDemand(rng, []int{3, 3}, 1)
	for _, family := range []Family{ByAxis(d), Straight(d)} {
		err := family.Load(t.Context(), make([]wide.Float, len(d.Net.To)), randomLengths(t, rng, d.Net))
		if _, blocked := errors.AsType[Blocked](err); !blocked {
			t.Errorf("%T: got the error %v", family, err)
		}
	}
}

// On a flat line of n cells, the best lengths give 2/W equal to the gap, 1 - cos(π/n).
func TestCongestionFallsToItsLimitOnALine(t *testing.T) {
	const n = 9
	rng := rand.New(rand.NewPCG(1, 4))
	pi := slices.Repeat([]wide.Float{wide.From(1.0 / n)}, n)
	d := Demand{Net: gridDemand(rng, []int{n}).Net, Source: pi, Sink: pi}
	for i := range int32(n) {
		d.Targets = append(d.Targets, i)
	}
	flow, length := slices.Repeat([]wide.Float{wide.From(0.5 / n)}, len(d.Net.To)), randomLengths(t, rng, d.Net)
	w := math.Inf(1)
	for _, rounds := range []int{0, 1, 2, 5, 50} {
		c := markovtest.Must(Congest(t.Context(), d.Net, ByAxis(d), flow, slices.Clone(length), rounds, 1e-13))(t)
		if !(c.W.Float64() < w) {
			t.Errorf("%d rounds raise W from %v to %v", rounds, w, c.W.Float64())
		}
		w = c.W.Float64()
	}
	markovtest.Near(t, "2/W", 2/w, 1-math.Cos(math.Pi/n), 1e-12)
}
