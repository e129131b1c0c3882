package mixing

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/distance"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/spectrum"
)

// mostSingly is how many starts are followed one by one before the dense kernel is the cheaper. It is empirical.
const mostSingly = 24

// denseTime finds the worst start's time without a search among dense kernels. It times a few likely
// starts on the sparse chain, and forms the kernel once, at the latest of their times. Its rows show which
// starts have not mixed by then. Mostly there are none, or few enough to be timed in turn.
func (p *problem) denseTime(ctx context.Context, level float64, known *spectrum.Spectrum) (float64, error) {
	var worst latest
	course, timed := p.course(true), make([]bool, p.size())
	for starts, all := p.likelyStarts(known), false; ; {
		for _, x := range starts {
			if err := worst.raise(p.fromNode(x).crossing(ctx, level, worst.time)); err != nil {
				return 0, err
			}
			timed[x] = true
		}
		if all {
			return worst.time, worst.lingers
		}
		// The lightest start is among those timed, and has shown that no L² distance underflows.
		if p.Distance != distance.L2 && p.underflows(p.Distance, worst.time, 0) {
			return 0, errUnderflow
		}
		laws, err := course.At(ctx, worst.time)
		if err != nil {
			return 0, err
		}
		course.Keep()
		distances := p.meter.Each(p.Distance, laws)
		starts = starts[:0]
		for x, d := range distances {
			if d > withRounding(level) && !timed[x] {
				starts = append(starts, x)
			}
		}
		slices.SortStableFunc(starts, func(x, y int) int { return cmp.Compare(distances[y], distances[x]) })
		if all = len(starts) <= mostSingly; !all {
			starts = starts[:mostSingly/4]
		}
	}
}

// likelyStarts returns a few nodes that are often the worst: the extremes of the slowest mode if that is
// known, the lightest node, and those far from the heaviest and from each other.
func (p *problem) likelyStarts(known *spectrum.Spectrum) (starts []int) {
	add := func(x int) {
		if !slices.Contains(starts, x) {
			starts = append(starts, x)
		}
	}
	far := farthest(p.chain.Net, floats.MaxIdx(p.meter.LogPi))
	add(far)
	add(floats.MinIdx(p.meter.LogPi))
	add(farthest(p.chain.Net, far))
	if known != nil {
		phi := make([]float64, p.size())
		for i := range phi {
			if v, accurate := known.Phi(1, i); accurate {
				phi[i] = v.Float64()
			}
		}
		add(floats.MaxIdx(phi))
		add(floats.MinIdx(phi))
	}
	return starts
}

// farthest returns a node that is the most steps from x.
func farthest(g *network.Network, x int) int {
	seen, queue := make([]bool, g.Len()), []int32{int32(x)}
	seen[x] = true
	for k := 0; k < len(queue); k++ {
		for _, j := range g.Neighbours(queue[k]) {
			if !seen[j] {
				seen[j], queue = true, append(queue, j)
			}
		}
	}
	return int(queue[len(queue)-1])
}
