package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// These limits are empirical.
const (
	blockSteps = 80 // cost about as much as a shifted factor for each vector of a block
	blockStall = 30 // steps in which the change must halve
	// A search leaves errors in a tail of about this much of the root mean square of ψ. If they are below
	// the scale of φ, the tail as it stands is a good start. If not, sweeps make one with errors of about sweepTolerance.
	tailNoise, sweepTolerance = 1e-20, 1e-13
	// A tail that ends further than this from where the search left it may hold some of another mode.
	maxBlockChange = 1e-12
	// From this many lower eigenvectors on, one is not projected out if that would change a tail by less than leftTolerance.
	leastToThin, leftTolerance = 12, tailTolerance / 100
)

// A blockTails does the work of a [tail] for the common case, many times faster: in float64, for
// [vec.Lanes] eigenvectors at a time, with the factor of the last search, and with no extrapolation.
type blockTails struct {
	*solver
	op            *inverse
	root, invRoot []float64 // √π and its reciprocal
	leastRoot     float64
	sizes         []phiSize // of each known eigenvector: on its bulk, or everywhere once it is refined
	slope         *slope    // made when first needed
	x, next       [][]float64
	lanes         [vec.Lanes]lane
}

// A phiSize holds the maximum of |φ| and its mean under π.
type phiSize struct{ peak, mean float64 }

func (s *phiSize) add(psi, root, invRoot float64) {
	a := math.Abs(psi)
	if s.mean += a * root; a*invRoot > s.peak {
		s.peak = a * invRoot
	}
}

// levelOf sorts the states by 1/√π, which is at least 1, into levels that each span a factor of 16.
func levelOf(invRoot float64) uint64 {
	return min((math.Float64bits(invRoot)>>52-1022)/4, levelCount-1)
}

const levelCount = 256

// A lane is the iteration for one eigenvector.
type lane struct {
	states        []int32 // of the tail
	theta         float64
	bulk, size    phiSize
	change, least float64 // in the last step, and when that last halved
	stalled       int     // the steps since
}

// refineInBlocks makes accurate, in place, the tails of as many as it can of the first count
// eigenvectors. It stops at the first that needs more care, and returns the number before it.
func (s *solver) refineInBlocks(root []float64, count int) (int, error) {
	op, ok := s.op.(*inverse)
	if !ok || count == 0 || op.solver.IsWide() {
		return 0, nil
	}
	b := &blockTails{solver: s, op: op, root: root, invRoot: make([]float64, len(root)), leastRoot: floats.Min(root), sizes: make([]phiSize, len(s.known))}
	for i, r := range root {
		b.invRoot[i] = 1 / r
	}
	par.For(len(s.known), func(j int) {
		var size phiSize
		bound := tailBound(len(root))
		for i, v := range s.known[j].vector {
			if math.Abs(v) >= bound {
				size.add(v, root[i], b.invRoot[i])
			}
		}
		b.sizes[j] = size
	})
	b.x, b.next = vec.ScratchBlock(s.scratch, min(count, vec.Lanes), len(root)), vec.ScratchBlock(s.scratch, min(count, vec.Lanes), len(root))
	for lo := 0; lo < count; lo += vec.Lanes {
		hi := min(lo+vec.Lanes, count)
		if done, err := b.refine(lo, hi); err != nil || done < hi {
			return done, err
		}
	}
	return count, nil
}

// suits reports whether a small step shows that the tail of eigenvector j has converged. An error
// along a higher one with nearly the same θ hardly changes in a step, so it must not matter.
func (b *blockTails) suits(j int) bool {
	theta, size := b.op.theta(b.known[j].value), b.sizes[j]
	for i := j + 1; i < len(b.known) && b.op.theta(b.known[i].value) > (1-leastSeparation)*theta; i++ {
		if b.sizes[i].peak > maxGain*size.peak || b.sizes[i].mean > maxGain*size.mean {
			return false
		}
	}
	lo, hi := b.op.resolved(b.known)
	return theta >= lo && b.op.theta(b.known[len(b.known)-1].value) <= hi
}

// refine iterates on the eigenvectors [lo, hi), and returns the first that it could not refine, or hi.
func (b *blockTails) refine(lo, hi int) (int, error) {
	for j := lo; j < hi; j++ {
		if !b.suits(j) {
			hi = j
		}
	}
	b.begin(lo, hi)
	lower := b.locked()[:len(b.nulls)+lo]
	hi, err := b.iterate(lo, hi, lower, lo >= leastToThin)
	// What the last step left along the vectors that were not projected out must still be negligible.
	if err == nil && lo >= leastToThin && lo < hi {
		if left := vec.BlockInners(lower, b.next[:hi-lo]); len(b.showing(lower, left, leftTolerance)) > len(b.nulls) {
			hi, err = b.iterate(lo, hi, lower, false)
		}
	}
	if err != nil {
		return lo, err
	}
	for j := lo; j < hi; j++ {
		if !b.accept(j-lo, j) {
			return j, nil
		}
	}
	return hi, progress.Report(b.ctx, b.refining(max(hi-1, lo)), 1)
}

// iterate takes steps on the lanes of the eigenvectors [lo, hi), and returns the first that did not converge,
// or hi. With thin, it projects out only those lower vectors that show in the first step.
func (b *blockTails) iterate(lo, hi int, lower [][]float64, thin bool) (int, error) {
	for step := 1; lo < hi; step++ {
		if overlaps := b.step(hi-lo, lower); thin && step == 1 {
			lower = b.showing(lower, overlaps, leftTolerance/10)
		}
		converged := slices.IndexFunc(b.lanes[:hi-lo], func(l lane) bool { return !(l.change <= tailTolerance) })
		if converged < 0 {
			break
		}
		l := &b.lanes[converged]
		if err := progress.Report(b.ctx, b.refining(lo+converged), progressOf(l.change)); err != nil {
			return lo, err
		}
		if step >= blockSteps || l.stalled > blockStall {
			return lo + converged, nil
		}
	}
	return hi, nil
}

// showing returns the null vectors, and those other lower ones whose overlap with the image of some lane
// changes it by more than a tolerance, in any of its three norms.
func (b *blockTails) showing(lower, overlaps [][]float64, tolerance float64) [][]float64 {
	vectors := slices.Clone(b.nulls)
	for i, v := range lower[len(b.nulls):] {
		for k, along := range overlaps {
			size := b.lanes[k].size
			gain := max(1, b.sizes[i].peak/size.peak, b.sizes[i].mean/size.mean)
			if !(gain*math.Abs(along[len(b.nulls)+i]) <= tolerance*b.lanes[k].theta) {
				vectors = append(vectors, v)
				break
			}
		}
	}
	return vectors
}

// begin puts the eigenvectors [lo, hi) in the lanes.
func (b *blockTails) begin(lo, hi int) {
	bound := tailBound(len(b.root))
	noise := tailNoise / tailLevel * bound
	var values, swept lanes
	par.For(hi-lo, func(k int) {
		x, bulk := b.x[k], b.sizes[lo+k]
		copy(x, b.known[lo+k].vector)
		states := b.lanes[k].states[:0]
		for i, v := range x {
			if math.Abs(v) < bound {
				states = append(states, int32(i))
			}
		}
		b.lanes[k] = lane{states: states, theta: b.op.theta(b.known[lo+k].value), bulk: bulk, least: math.Inf(1)}
		if noise > b.leastRoot*bulk.peak || noise > bulk.mean {
			values[k], swept[k] = b.known[lo+k].value.Float64(), noise/sweepTolerance
		}
	})
	if swept != (lanes{}) {
		if b.slope == nil {
			b.slope = newSlope(b.net, b.root)
		}
		b.slope.extend(b.ctx, b.x[:hi-lo], values, swept, sweepTolerance)
	}
}

// step does one inverse iteration on the first count lanes. Each has some lower vectors
// projected out, and the lanes before it. It returns the overlaps of their images with those.
func (b *blockTails) step(count int, lower [][]float64) [][]float64 {
	x := b.x[:count]
	first, vectors := len(lower), slices.Concat(lower, x)
	next := b.next[:len(x)]
	b.op.apply(next, x)
	overlaps := vec.BlockInners(vectors, next)
	for k := range overlaps {
		overlaps[k] = overlaps[k][:first+k]
	}
	vec.AddCombinations(next, -1, vectors, overlaps)
	par.For(len(x), func(k int) {
		l, x, next, scale := &b.lanes[k], x[k], next[k], 1/b.lanes[k].theta
		var levels [levelCount]struct{ size, step phiSize }
		var squares float64
		for _, i := range l.states {
			v := scale * next[i]
			d := v - x[i]
			x[i], squares = v, squares+d*d
			level := &levels[levelOf(b.invRoot[i])]
			level.size.add(v, b.root[i], b.invRoot[i])
			level.step.add(d, b.root[i], b.invRoot[i])
		}
		// An error grows down a slope as φ does, but takes many steps to get there. So a step is measured
		// against the peak of φ on the states that are about as heavy or heavier.
		var meanStep float64
		l.size, l.change = l.bulk, math.Sqrt(squares)/tailLevel
		for _, level := range &levels {
			l.size = phiSize{max(l.size.peak, level.size.peak), l.size.mean + level.size.mean}
			l.change, meanStep = max(l.change, level.step.peak/l.size.peak), meanStep+level.step.mean
		}
		l.change = max(l.change, meanStep/l.size.mean)
		if l.stalled++; l.change < l.least/2 {
			l.least, l.stalled = l.change, 0
		}
	})
	return overlaps
}

// accept replaces eigenvector j with that of lane k, unless it fails the tests of [tail.check].
func (b *blockTails) accept(k, j int) bool {
	x, size := b.x[k], b.lanes[k].size
	for i, lower := range b.known[:j] {
		if gain := b.sizes[i].peak / size.peak; gain > maxGain {
			var overlap float64
			for state, v := range lower.vector {
				overlap += math.Abs(v * x[state])
			}
			if gain*overlap > maxGain {
				return false
			}
		}
	}
	moved := floats.SubTo(b.next[k], x, b.known[j].vector)
	if !(vec.Norm(moved) <= maxBlockChange) {
		return false
	}
	copy(b.known[j].vector, x)
	b.sizes[j] = size
	return true
}
