package mcmc

import (
	"math"

	"metrolab/metro/realfunc"
)

// maxBatchedAcceptance is the share of accepted steps above which a batch serves too few of them. It is an empirical choice.
const maxBatchedAcceptance = 0.7

// advanceInBatches takes the steps that advanceScalars would, from the start of a block, and returns how many.
//
// It evaluates the next few proposals at once, as if all were going to be rejected, and uses them up to the
// first that is accepted. That is Brockwell's prefetching, "Parallel Markov chain Monte Carlo simulation by
// pre-fetching" (2006). It leaves to advanceScalars a bad value, and all that the batch declines.
func (k *walker) advanceInBatches(b *block, variate []float64) (n int) {
	const size = realfunc.BatchSize
	var (
		axes          [3]walkAxis
		x             [3]float64
		t, batch, dim = k.target, &k.batch, b.dim
	)
	copy(axes[:], k.axes)
	copy(x[:], k.x)
	defer func() { copy(k.x, x[:]) }()
	for n+size <= len(variate) {
		var outside [size]bool
		for j := range batch.Points {
			y, noise := &batch.Points[j], k.noise[(n+j)*dim:][:3]
			u, v, w := x[0]+float64(axes[0].step*noise[0]), x[1]+float64(axes[1].step*noise[1]), x[2]+float64(axes[2].step*noise[2])
			if y[0], y[1], y[2] = u, v, w; !(axes[0].holds(u) && axes[1].holds(v) && axes[2].holds(w)) && !k.admit(y[:]) {
				*y, outside[j] = x, true
			}
		}
		batch.Done[0] = 0
		if t.Func.Batch(batch); batch.Done[0] == 0 {
			return n
		}
		for j, accepted := 0, false; j < size && !accepted; j, n = j+1, n+1 {
			if !outside[j] {
				energy := t.Form.Energy(batch.Values[j])
				if !(energy >= -math.MaxFloat64) {
					return n
				}
				if k.seen.propose(energy); accepts(energy-k.energy, k.kT, variate[n]) {
					k.seen.move(k.energy, energy)
					x[0], x[1], x[2], k.energy, accepted = batch.Points[j][0], batch.Points[j][1], batch.Points[j][2], energy, true
					b.accepted++
				}
			}
			state := b.states[n*dim : n*dim+3]
			state[0], state[1], state[2] = x[0], x[1], x[2]
		}
	}
	return n
}
