package flow

import (
	"context"
	"fmt"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// A Course follows some laws forwards in time.
type Course interface {
	// At returns the laws at a time that is not before the one last kept, and at most MaxTime.
	// In discrete time it must be whole. The caller must not change them.
	At(ctx context.Context, t float64) ([][]float64, error)
	// Keep makes the time of the last call of At the point from which later ones set out.
	Keep()
}

// keptPowers is how many powers of the kernel are held. Lower ones are less than the rounding of the time.
const keptPowers = 55

type every struct {
	*stepper
	powers       [][][]float64 // the kernel at the times 1, 2, 4, ...
	kept, latest moment[[][]float64]
}

// A moment is what holds at some time.
type moment[T any] struct {
	time float64
	law  T
}

// Every returns the course from each state. It costs O(states³) for each doubling of the time.
func Every(g *network.Network, discrete bool) Course {
	return &every{stepper: newStepper(g, discrete), kept: moment[[][]float64]{0, identity(g.Len())}}
}

func (c *every) Keep() { c.kept = c.latest }

func (c *every) At(ctx context.Context, t float64) (laws [][]float64, err error) {
	from := c.kept
	if mantissa, exponent := math.Frexp(t); mantissa == 0.5 && t >= 1 {
		from.time = t
		if from.law, err = c.power(ctx, exponent-1); err != nil {
			return nil, err
		}
	}
	whole, part := math.Modf(t - from.time)
	if laws = from.law; part > 0 {
		laws = c.advanceAll(ctx, laws, part)
	}
	for k := 0; whole > 0; k, whole = k+1, math.Floor(whole/2) {
		if math.Mod(whole, 2) == 0 || k < len(c.powers)-keptPowers {
			continue
		}
		power, err := c.power(ctx, k)
		if err != nil {
			return nil, err
		}
		laws = product(ctx, laws, power)
	}
	c.latest = moment[[][]float64]{t, laws}
	return laws, ctx.Err()
}

// power returns the kernel at the time 2^k.
func (c *every) power(ctx context.Context, k int) ([][]float64, error) {
	n := c.net.Len()
	if err := budget.Check(fmt.Sprintf("following every start of %d states", n), 8*float64(min(k, keptPowers)+6)*float64(n*n)); err != nil {
		return nil, err
	}
	if c.powers == nil {
		c.powers = append(c.powers, c.advanceAll(ctx, identity(n), 1))
	}
	for top := len(c.powers) - 1; top < k && ctx.Err() == nil; top++ {
		c.powers = append(c.powers, product(ctx, c.powers[top], c.powers[top]))
		if stale := len(c.powers) - keptPowers - 1; stale >= 0 {
			c.powers[stale] = nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.powers[k], nil
}

// advanceAll steps each law. It leaves off if ctx is done.
func (c *every) advanceAll(ctx context.Context, laws [][]float64, t float64) [][]float64 {
	later := make([][]float64, len(laws))
	par.For(len(laws), func(i int) { later[i] = c.advance(ctx, laws[i], t) })
	return later
}

func identity(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		rows[i][i] = 1
	}
	return rows
}

// product multiplies two square stochastic matrices. It leaves off if ctx is done.
func product(ctx context.Context, x, y [][]float64) [][]float64 {
	const tile, depth, block = vec.TileRows, 256, 12 // a block of tiles stays in the level-2 cache
	n := len(x)
	tiles := (n + tile - 1) / tile
	width := tiles * tile
	// Tile t holds, for each p in turn, the entries x[i][p] or y[p][i] for its few i.
	left, right, z := make([]float64, width*n), make([]float64, width*n), make([]float64, width*width)
	for i := range n {
		for p, v := range x[i] {
			left[(i/tile*n+p)*tile+i%tile] = v
		}
		for t := range tiles {
			copy(right[(t*n+i)*tile:][:tile], y[i][t*tile:])
		}
	}
	par.For((tiles+block-1)/block, func(b int) {
		first := b * block
		for p := 0; p < n && ctx.Err() == nil; p += depth {
			strip := vec.Strip{Tiles: min(block, tiles-first), Cols: vec.TileCols, Depth: min(depth, n-p), LdC: width, LdAB: tile, Next: n * tile}
			for i := 0; i < n; i += vec.TileCols {
				strip.MulAdd(z[i*width+first*tile:], right[(first*n+p)*tile:], left[(i/tile*n+p)*tile+i%tile:])
			}
		}
	})
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = z[i*width:][:n]
		normalise(rows[i], 1)
	}
	return rows
}
