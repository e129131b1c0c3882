package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/vec"
)

// A krylov is an orthonormal basis Q of a block Krylov space of an operator T, on the complement of
// some locked vectors. With F the block that comes next, T·Q = Q·h + F·(the couplings to the last block).
type krylov struct {
	op      operator
	random  func(dst []float64)
	scratch *budget.Scratch

	all      [][]float64   // the locked vectors, Q, and then F
	locked   int           // how many of them are locked
	nulls    int           // how many of those are null vectors
	size     int           // of Q
	recent   int           // the first vector of Q to which F is coupled
	h        *mat.SymDense // with room for the largest Q
	coupling [][]float64   // for each vector of the last block, the components of its image along F
	spare    [][]float64
	drifted  bool          // F has yet to be projected off the vectors of Q before the recent ones
	ritz     decomposition // of h, at the latest estimates
}

// newKrylov starts with an empty Q, and a random F of the given width. Q can grow to limit vectors.
func newKrylov(q *search, limit int) *krylov {
	k := &krylov{op: q.op, random: q.random, scratch: q.scratch, all: slices.Clip(q.locked), locked: len(q.locked), nulls: q.nulls, h: mat.NewSymDense(limit, nil)}
	for _, v := range k.take(min(q.width, q.states-k.locked), q.states) {
		q.start(v)
		_, norm := vec.Orthogonalise(v, k.all)
		vec.Scale(1/norm, v)
		k.all = append(k.all, v)
	}
	return k
}

func (k *krylov) basis() [][]float64 { return k.all[k.locked:][:k.size] }
func (k *krylov) next() [][]float64  { return k.all[k.locked+k.size:] }

// take returns vectors of n elements, with any contents.
func (k *krylov) take(count, n int) [][]float64 {
	if len(k.spare) < count {
		k.spare = append(k.spare, vec.ScratchBlock(k.scratch, count*count, n)...) // a wide search takes many steps, and large allocations are cheaper
	}
	block := k.spare[:count:count]
	k.spare = k.spare[count:]
	return block
}

// A basis of more than uncached elements takes longer to read than to multiply, so it is read only at
// every second step, for two blocks. Meanwhile a block drifts towards the old vectors, by ε times the
// largest θ over its coupling. While that ratio is below mostDrift, the square of the drift is rounding error.
const uncached, mostDrift = 1 << 17, 1e5

// grow moves F into Q, and makes the next F from its image.
func (k *krylov) grow() {
	first, old, n := k.size, len(k.all), len(k.all[0])
	images := k.take(len(k.next()), n)
	k.op.apply(images, k.next())
	k.size += len(images)

	// But for rounding, an image has components only along the null vectors and the recent ones. Once
	// those are gone, one pass of Gram-Schmidt over the whole basis is enough.
	large := k.project(images, k.nulls, k.recent)
	var columns [][]float64
	var leastNorm float64
	if k.drifted || len(images) > 1 && k.recent*n >= uncached {
		columns, leastNorm = k.project(images, k.locked, k.recent), k.ritz.values[0]/mostDrift
		if k.drifted = !k.drifted; !k.drifted {
			k.removeDrift(slices.Concat(k.basis()[first:], images))
		}
	} else {
		columns = k.project(images, k.locked, 0)
	}

	k.coupling = k.coupling[:0]
	for j, v := range images {
		column := columns[j]
		along, norm := vec.Orthogonalise(v, k.all[old:])
		// A vector that has lost most of its length since it was projected has lost as much of its orthogonality.
		const mostLoss = 8
		if floats.Norm(column, 2) > norm || floats.Norm(along, 2) > mostLoss*norm || norm < leastNorm {
			var more []float64
			more, norm = vec.Orthogonalise(v, k.all)
			floats.Add(column, more[:old])
			floats.Add(along, more[old:])
		}
		floats.Add(column, large[j])
		for i, c := range column[k.locked:][:first+j+1] {
			k.h.SetSym(i, first+j, c)
		}
		if len(k.all) < n { // or else the basis spans the whole complement, and v is rounding error
			along = append(along, k.extend(v, norm, floats.Norm(column[k.locked:], 2)))
		}
		k.coupling = append(k.coupling, along)
	}
	k.recent = first
}

// project removes from a block its components along the first few locked vectors, and along Q from some
// vector on. It returns them by their places in k.all.
func (k *krylov) project(block [][]float64, locked, from int) [][]float64 {
	basis := slices.Concat(k.all[:locked], k.basis()[from:])
	inners := vec.BlockInners(basis, block)
	vec.AddCombinations(block, -1, basis, inners)
	columns := vec.NewBlock(len(block), k.locked+k.size)
	for j, column := range columns {
		copy(column, inners[j][:locked])
		copy(column[k.locked+from:], inners[j][locked:])
	}
	return columns
}

// removeDrift projects a block off the vectors of Q before the recent ones. That changes h only by the
// rounding of its largest entries.
func (k *krylov) removeDrift(block [][]float64) {
	old := k.basis()[:k.recent]
	vec.AddCombinations(block, -1, old, vec.BlockInners(old, block))
}

// extend adds to F what is left of an image of a given size, and returns its coupling. If that is
// nothing, the space is invariant in this direction, and a random vector takes its place.
func (k *krylov) extend(v []float64, norm, size float64) (coupling float64) {
	coupling = norm
	if norm <= epsilon*size {
		k.random(v)
		_, norm = vec.Orthogonalise(v, k.all)
		coupling = 0
	}
	vec.Scale(1/norm, v)
	k.all = append(k.all, v)
	return coupling
}

// estimates returns the Ritz values and their residuals, largest value first.
func (k *krylov) estimates() ([]ritz, error) {
	z := vec.NewBlock(len(k.coupling), k.size)
	for j, along := range k.coupling {
		for i, c := range along {
			if math.IsNaN(c) || math.IsInf(c, 0) {
				return nil, errNotFinite
			}
			z[i][k.recent+j] = c
		}
	}
	if err := k.ritz.diagonalise(k.h.SliceSym(0, k.size)); err != nil {
		return nil, err
	}
	pairs := make([]ritz, k.size)
	for i, along := range k.ritz.components(z) {
		pairs[i] = ritz{theta: k.ritz.values[i], residual: floats.Norm(along[:], 2)}
	}
	return pairs, nil
}

// restart shrinks Q to its leading Ritz vectors, and must follow estimates. On them h is diagonal, and the
// next step fills in their couplings to F.
func (k *krylov) restart(count int) {
	if k.drifted && len(k.next()) > 0 {
		k.removeDrift(k.next())
	}
	vec.Rotate(k.basis(), k.ritz.vectors(count))
	k.spare = append(k.spare, k.basis()[count:]...)
	k.all = slices.Delete(k.all, k.locked+count, k.locked+k.size)
	k.size, k.recent, k.drifted = count, 0, false
	k.h.Zero()
	for i, theta := range k.ritz.values[:count] {
		k.h.SetSym(i, i, theta)
	}
}
