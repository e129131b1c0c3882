package vec

import "metrolab/metro/internal/par"

// Rotate overwrites basis[i] with Σ coefs[i][j]·basis[j], for each i that coefs has.
// Coefficients that are left out at the end are 0.
func Rotate(basis, coefs [][]float64) {
	if len(coefs) == 0 {
		return
	}
	depth := 1
	for _, coef := range coefs {
		depth = max(depth, len(coef))
	}
	// This is a matrix product, with both operands packed in tiles of TileRows by depth.
	next := TileRows * depth
	weights := make([]float64, (len(coefs)+TileRows-1)/TileRows*next)
	for i, coef := range coefs {
		for j, c := range coef {
			weights[i/TileRows*next+j*TileRows+i%TileRows] = c
		}
	}
	// A range of the basis stays in the level-2 cache while the weights pass over it. The widest kernel takes three tiles.
	const cached, mostTriples = 1 << 15, 8
	n := len(basis[0])
	size := 3 * TileRows * min(max(cached/(3*next), 2), mostTriples)
	type scratch struct{ packed, sums []float64 }
	par.With((n+size-1)/size, func() scratch {
		return scratch{make([]float64, min(size, n+TileRows)*depth), make([]float64, TileCols*size)}
	}, func(s scratch, part int, _ bool) {
		lo, hi := part*size, min((part+1)*size, n)
		for j, v := range basis[:depth] {
			pack(s.packed[j*TileRows:], v[lo:hi], next)
		}
		strip := Strip{Tiles: (hi - lo + TileRows - 1) / TileRows, Depth: depth, LdC: size, LdAB: TileRows, Next: next}
		for i := 0; i < len(coefs); i += TileCols {
			strip.Cols = min(TileCols, len(coefs)-i)
			clear(s.sums[:strip.Cols*size])
			strip.MulAdd(s.sums, s.packed, weights[i/TileRows*next+i%TileRows:])
			for k, v := range basis[i:][:strip.Cols] {
				copy(v[lo:hi], s.sums[k*size:])
			}
		}
	})
}

// pack copies each TileRows elements of v to the next multiple of a stride.
func pack(dst, v []float64, stride int) {
	at := 0
	for ; len(v) >= TileRows; v, at = v[TileRows:], at+stride {
		tile := [TileRows]float64(v) // by way of a variable, the copy needs no call
		*(*[TileRows]float64)(dst[at:]) = tile
	}
	if len(v) > 0 {
		copy(dst[at:], v)
	}
}
