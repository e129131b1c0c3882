package flow

import (
	"context"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// product multiplies two square stochastic matrices. It stops early if ctx is done.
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
