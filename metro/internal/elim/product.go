package elim

import (
	"context"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// A block of blockRows by blockDepth stays in the level-2 cache while the columns pass over it.
const (
	blockRows  = 96
	blockDepth = 256
)

// parallelProduct is the least number of multiplications that are shared between goroutines.
const parallelProduct = 1 << 22

// addProducts adds g·gᵀ, for each of the columns g in [lo, mid), to the lower triangle of the
// columns [mid, hi). It stops early if ctx is done.
func addProducts(ctx context.Context, d *dense[float64], lo, mid, hi int) {
	const tile = vec.TileRows
	rows, cols := d.rows-mid, hi-mid
	if lo == mid || cols == 0 {
		return
	}
	if rows < 2*blockRows || cols < 32 { // packing would cost more than it saves
		for j := mid; j < hi; j += vec.TileCols {
			g := d.a[lo*d.ld+j:]
			vec.Strip{
				Tiles: (d.rows - j + tile - 1) / tile, Cols: min(vec.TileCols, hi-j), Depth: mid - lo,
				LdC: d.ld, LdAB: d.ld, Next: tile,
			}.MulAdd(d.a[j*d.ld+j:], g, g)
		}
		return
	}

	tiles, blocks := (rows+tile-1)/tile, (rows+blockRows-1)/blockRows
	const perBlock = blockRows / tile
	for ; lo < mid && ctx.Err() == nil; lo += blockDepth {
		depth := min(blockDepth, mid-lo)
		next := tile * depth
		d.pack = resize(d.pack, tiles*next)
		each := par.For
		if rows*cols < parallelProduct/depth {
			each = serially
		}
		// Pack the columns so that each tile is contiguous, and then multiply.
		each(blocks, func(b int) {
			for p := range depth {
				column := d.a[(lo+p)*d.ld+mid:]
				for t := b * perBlock; t < min((b+1)*perBlock, tiles); t++ {
					*(*[tile]float64)(d.pack[t*next+p*tile:]) = [tile]float64(column[t*tile:])
				}
			}
		})
		each(blocks, func(i int) {
			b := blocks - 1 - i // the longest first
			end := min((b+1)*perBlock, tiles)
			for j := 0; j < min(cols, end*tile); j += vec.TileCols {
				t := max(b*perBlock, j/tile)
				vec.Strip{
					Tiles: end - t, Cols: min(vec.TileCols, cols-j), Depth: depth,
					LdC: d.ld, LdAB: tile, Next: next,
				}.MulAdd(d.a[(mid+j)*d.ld+mid+t*tile:], d.pack[t*next:], d.pack[j/tile*next+j%tile:])
			}
		})
	}
}

// serially is par.For on one goroutine.
func serially(n int, f func(i int)) {
	for i := range n {
		f(i)
	}
}
