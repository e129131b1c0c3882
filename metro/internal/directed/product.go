package directed

import (
	"context"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// fewRows is the number of rows from which a product repays the packing of its factors.
const fewRows = 6

func (narrow) Costs() (step, axpy, product float64) { return 1.2, 0.4, 0.07 }
func (broad) Costs() (step, axpy, product float64)  { return 4, 2.5, 2.5 }

func (narrow) Step(s *sparse[float64], x, y []float64) {
	to, rate, e := s.to, s.rate[:len(s.to)], int32(0)
	for i, end := range s.start[1 : len(y)+1] {
		var sum float64
		for ; e < end; e++ {
			sum += rate[e] * x[to[e]]
		}
		y[i] = sum
	}
}

func (broad) Step(s *sparse[wide.Float], x, y []wide.Float) {
	for i := range y {
		to, rate := s.row(int32(i))
		y[i] = wide.GatherDot(wide.Float{}, wide.Float{}, rate, x, to)
	}
}

func (m broad) Product(ctx context.Context, x, y [][]wide.Float) [][]wide.Float {
	return productByRows(ctx, m, x, y)
}

func productByRows[T number](ctx context.Context, m arithmetic[T], x, y [][]T) [][]T {
	z := newRows[T](len(x), len(y))
	inBands(len(x), len(y)*len(y), func(lo, hi int) {
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			flushed(func() {
				for p, a := range x[i] {
					m.Axpy(a, y[p], z[i])
				}
			})
			m.Tidy(z[i])
		}
	})
	return z
}

func (m narrow) Product(ctx context.Context, x, y [][]float64) [][]float64 {
	// A task takes so many columns, and so many terms of their sums at a time. That part of y stays in the level-2 cache.
	const tile, columns, depth = vec.TileRows, 24 * vec.TileRows, 256
	if len(x) < fewRows {
		return productByRows(ctx, m, x, y)
	}
	n := len(y)
	// Tile t holds, for each p in turn, the entries x[i][p] for its few i.
	left := budget.Make[float64]((len(x) + tile - 1) / tile * tile * n)
	for i, row := range x {
		packed := left[i/tile*n*tile+i%tile:]
		for p, v := range row {
			packed[p*tile] = v
		}
	}
	ld := (n + tile - 1) / tile * tile
	all := budget.Make[float64](len(x) * ld)
	scratch := func() []float64 { return make([]float64, min(columns, ld)*min(depth, n)) }
	par.With((n+columns-1)/columns, scratch, func(right []float64, task int, _ bool) {
		first := task * columns
		strip := vec.Strip{Tiles: min(columns, ld-first) / tile, LdC: ld, LdAB: tile, Next: min(depth, n) * tile}
		for p := 0; p < n && ctx.Err() == nil; p += depth {
			strip.Depth = min(depth, n-p)
			for q, row := range y[p : p+strip.Depth] {
				for t := range strip.Tiles {
					copy(right[t*strip.Next+q*tile:][:tile], row[first+t*tile:])
				}
			}
			flushed(func() {
				for i := 0; i < len(x); i += vec.TileCols {
					strip.Cols = min(vec.TileCols, len(x)-i)
					strip.MulAdd(all[i*ld+first:], right, left[(i/tile*n+p)*tile+i%tile:])
				}
			})
		}
	})
	z := make([][]float64, len(x))
	for i := range z {
		z[i] = all[i*ld:][:n]
	}
	return z
}

// flushed runs f with subnormal results turned into 0. Those are slow, and below the error that [underflow] allows for.
func flushed(f func()) {
	ieee.Flushed(func() float64 { f(); return 0 })
}

func newRows[T number](rows, n int) [][]T {
	return slices.Collect(slices.Chunk(budget.Make[T](rows*n), n))
}
