package vec

import (
	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
)

// tileDepth is the number of vectors of a basis that a kernel takes with [Lanes] others. Their twelve
// sums, or coefficients, fill the registers.
const tileDepth = 3

// A tile is the operands of a kernel. They have one length, a multiple of Lanes.
// The assembly relies on the order of the fields.
type tile struct {
	basis [tileDepth][]float64
	x     [Lanes][]float64
	coef  [Lanes][tileDepth]float64
}

// NewBlock returns count vectors of n zeros, in one allocation.
func NewBlock(count, n int) [][]float64 { return ScratchBlock(nil, count, n) }

// ScratchBlock is like [NewBlock], but its vectors have any contents unless scratch is nil.
func ScratchBlock(scratch *budget.Scratch, count, n int) [][]float64 {
	stride := (n+7)/8*8 + 8 // whole cache lines, and one more to spread the vectors over the sets of the cache
	all, block := scratch.Floats(count*stride), make([][]float64, count)
	for j := range block {
		block[j] = all[j*stride:][:n:n]
	}
	return block
}

// ranges calls f for the ranges of [par.Blocks], in parallel if that many products of vectors repay it.
func ranges(n, products int, f func(lo, hi int)) {
	const leastWork, leastToWake = 1 << 18, 1 << 21 // empirical
	if work := n * products; work < leastWork || work < leastToWake && !par.Ready() {
		par.Blocks(n, f)
		return
	}
	par.For(par.Count(n), func(i int) { f(i*par.Block, min((i+1)*par.Block, n)) })
}

// eachTile calls f with the range [lo, hi) of every tile of a basis and a block, and the indices of
// its first vectors. Where the basis runs out, its last vector is repeated, and spare stands in for the block.
func eachTile(basis, block [][]float64, spare []float64, lo, hi int, f func(t *tile, j, k int)) {
	var t tile
	for j := 0; j < len(basis); j += tileDepth {
		for i := range t.basis {
			t.basis[i] = basis[min(j+i, len(basis)-1)][lo:hi]
		}
		for k := 0; k < len(block); k += Lanes {
			for i := range t.x {
				if k+i < len(block) {
					t.x[i] = block[k+i][lo:hi]
				} else {
					t.x[i] = spare[:hi-lo]
				}
			}
			f(&t, j, k)
		}
	}
}

// BlockInners returns [Inners] for each vector of a block, and reads the basis only once.
func BlockInners(basis, block [][]float64) [][]float64 {
	if len(block) == 1 {
		return [][]float64{Inners(basis, block[0])}
	}
	n, m := len(block[0]), len(basis)
	size := m * len(block)
	parts := make([]float64, par.Count(n)*size)
	ranges(n, size, func(lo, hi int) {
		part, whole := parts[lo/par.Block*size:], hi-(hi-lo)%Lanes
		eachTile(basis, block, block[0][lo:], lo, whole, func(t *tile, j, k int) {
			active.inners(t)
			for i := range min(Lanes, len(block)-k) {
				copy(part[(k+i)*m:][j:m], t.coef[i][:])
			}
		})
		for i := whole; i < hi; i++ {
			for k, x := range block {
				for j, v := range basis {
					part[k*m+j] += x[i] * v[i]
				}
			}
		}
	})
	for b := 1; b < par.Count(n); b++ {
		Axpy(1, parts[b*size:][:size], parts)
	}
	sums := make([][]float64, len(block))
	for k := range sums {
		sums[k] = parts[k*m:][:m:m]
	}
	return sums
}

// AddCombinations does [AddCombination] for each vector of a block, with its own coefficients, and
// reads the basis only once. Coefficients that are left out at the end are 0.
func AddCombinations(block [][]float64, a float64, basis, coefs [][]float64) {
	n := len(block[0])
	ranges(n, len(basis)*len(block), func(lo, _ int) {
		// This mostly follows BlockInners, which has left the last ranges in the cache. So it starts with those.
		lo = (par.Count(n)-1)*par.Block - lo
		addCombinations(block, a, basis, coefs, lo, min(lo+par.Block, n))
	})
}

func addCombinations(block [][]float64, a float64, basis, coefs [][]float64, lo, hi int) {
	// Vectors that do not fill a tile, and elements that do not fill a register, go one at a time.
	tiled, whole := len(block)-len(block)%Lanes, hi-(hi-lo)%Lanes
	eachTile(basis, block[:tiled], nil, lo, whole, func(t *tile, j, k int) {
		for i, coef := range coefs[k : k+Lanes] {
			t.coef[i] = [tileDepth]float64{}
			for p := j; p < min(j+tileDepth, len(coef)); p++ {
				t.coef[i][p-j] = a * coef[p]
			}
		}
		active.combine(t)
	})
	for k, x := range block {
		from := lo
		if k < tiled {
			from = whole
		}
		for j := 0; j < len(coefs[k]) && from < hi; j++ {
			Axpy(a*coefs[k][j], basis[j][from:hi], x[from:hi])
		}
	}
}

func innersGo(t *tile) {
	for k := 0; k < Lanes; k += 2 {
		x := t.x[k]
		y, a, b, c := t.x[k+1][:len(x)], t.basis[0][:len(x)], t.basis[1][:len(x)], t.basis[2][:len(x)]
		var u0, u1, u2, v0, v1, v2 float64
		for i, u := range x {
			v := y[i]
			u0, u1, u2 = u0+u*a[i], u1+u*b[i], u2+u*c[i]
			v0, v1, v2 = v0+v*a[i], v1+v*b[i], v2+v*c[i]
		}
		t.coef[k], t.coef[k+1] = [tileDepth]float64{u0, u1, u2}, [tileDepth]float64{v0, v1, v2}
	}
}

func combineGo(t *tile) {
	for k, x := range t.x {
		a, b, c := t.basis[0][:len(x)], t.basis[1][:len(x)], t.basis[2][:len(x)]
		p, q, r := t.coef[k][0], t.coef[k][1], t.coef[k][2]
		for i := range x {
			x[i] = x[i] + p*a[i] + q*b[i] + r*c[i]
		}
	}
}
