package mcmc

import (
	"context"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/diagnostics"
	"metrolab/metro/realfunc"
)

// A tailProbe reads the tails of a run's law from the target itself. The draws cannot be relied on
// to show them: a random walk goes about √n steps' length along a heavy tail in n steps, and
// misses the rest, which is what decides the mean.
type tailProbe struct {
	ctx         context.Context
	draws       *Draws
	target      *density.Target
	observables []observable // made when they are first needed
	point       []float64
	argument    realfunc.Argument
	// negligible is the binary logarithm of a density that, if it held as far as the last probe, would
	// add no more to the variance than the draws do. A floor of 1e-300 or a large penalty is below it.
	negligible float64
}

const (
	probeDoublings = 10 // from the farthest draw to the farthest probe
	steadyProbes   = 3  // the last doublings, over which a power must be steady
	// A tail that falls faster than this power of the distance is followed only until it is negligible.
	// Even x⁴ has a variance under it, and stopping keeps the probes of a light tail close to the draws.
	lightestIndex = 8
)

// probeTails sets the Pareto k of each quantity to which a power-law tail of the target gives one.
// It looks both ways along each axis, and along one oblique ray for a tail that the axes share.
func (d *Draws) probeTails(ctx context.Context, target *density.Target) error {
	const stepsPerAxis = 100 // an axis takes about 6 calls, so this keeps the probes' share small
	dim := d.Dim
	if target.KT == 0 || float64(d.Walk.Steps)*float64(d.Walk.Chains) < stepsPerAxis*float64(dim) {
		return nil
	}
	d.tails = make([]float64, d.Quantities())
	p := tailProbe{ctx: ctx, draws: d, target: target, point: make([]float64, dim), argument: realfunc.NewArgument(dim)}
	last, centre := d.At(0, d.Len()-1), make([]float64, dim)
	typical, err := target.LogAt(last)
	if err != nil {
		return err
	}
	p.negligible = typical/math.Ln2 - 3*probeDoublings
	ray, longest, allFree := make([]float64, dim), 0.0, true
	for i := range dim {
		if err := ctx.Err(); err != nil {
			return err
		}
		s := diagnostics.SurveyLateDraws(d.Coordinate(i))
		// A proposal of the user's may keep to a region or a lattice, off which the function means
		// nothing. Its draws must give reason to look further.
		free := d.RandomWalk || s.Reach() > (diagnostics.HeavyReach-1)*s.SD && last[i] != math.Trunc(last[i])
		if !free || !(s.SD > 0) {
			allFree = false
			continue
		}
		centre[i], ray[i] = s.Mean, last[i]-s.Mean
		longest = max(longest, math.Abs(ray[i])/s.Reach())
		for _, reach := range []float64{-s.Reach(), s.Reach()} {
			p.follow(d.tails[i:i+1], func(scale float64) {
				copy(p.point, last)
				p.point[i] = s.Mean + scale*reach
			})
		}
	}
	if dim > 1 && allFree {
		p.follow(d.tails[:dim], func(scale float64) {
			for i := range p.point {
				p.point[i] = centre[i] + scale*ray[i]/longest
			}
		})
	}
	return nil
}

// follow doubles the distance along a ray, on which place puts the point. tails holds the k of the
// coordinates that change along it. If the density falls as distance^-a in n such coordinates, the
// mass beyond falls as distance^-(a-n), and a quantity that grows as distance^g has k = g/(a-n).
func (p *tailProbe) follow(tails []float64, place func(scale float64)) {
	volume := float64(len(tails))
	var logDensity [probeDoublings + 1]float64
	for j := range logDensity {
		if place(math.Ldexp(1, j)); !p.target.Contains(p.point) {
			return
		}
		// A value that would stop a walk is no error here, since the walk did not come this far.
		l, err := p.target.LogAt(p.point)
		if logDensity[j] = l / math.Ln2; err != nil || math.IsInf(l, -1) {
			return
		}
		if j > 0 && logDensity[j-1]-logDensity[j] > volume+lightestIndex && logDensity[j] < p.negligible {
			return
		}
	}
	index := -steadyPower(logDensity[probeDoublings-steadyProbes:]) - volume
	const slack = 0.01 // in the exponent, for a 1/distance that is not centred on the draws
	last := logDensity[probeDoublings]
	if len(tails) == 1 && last > p.negligible && logDensity[probeDoublings-steadyProbes]-last < (1+slack)*steadyProbes {
		index = 0 // the tail has no integral, and k is infinite
	} else if !(index > 0) {
		return
	}
	raise := func(k *float64, growth float64) {
		// Rounding lets a k of exactly 1/2 count as heavy from whichever side it is approached.
		if estimate := math.Round(100*growth/index) / 100; estimate > *k {
			*k = estimate
		}
	}
	for i := range tails {
		raise(&tails[i], 1)
	}
	if p.observables == nil {
		p.observables = newCloner(p.ctx).observables(&p.draws.Walk)
	}
	for i, o := range p.observables {
		var logSize [steadyProbes + 1]float64
		for j := range logSize {
			place(math.Ldexp(1, probeDoublings-steadyProbes+j))
			logSize[j] = math.Log2(math.Abs(o.f(p.argument.CopyOf(p.point))))
		}
		raise(&p.draws.tails[p.draws.Dim+i], steadyPower(logSize[:]))
	}
}

// steadyPower returns the exponent of a power law from the binary logarithms of its values at
// distances that double, and NaN if they follow none. The exponent may drift by a fifth: that of
// an exponential doubles with the distance.
func steadyPower(logs []float64) float64 {
	var powers []float64
	for j, l := range logs[1:] {
		powers = append(powers, l-logs[j])
	}
	last := powers[len(powers)-1]
	if !(slices.Max(powers)-slices.Min(powers) <= math.Abs(last)/5) {
		return math.NaN()
	}
	return last
}
