package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

const (
	// A chain is cold if a cut between its wells bounds the gap by this. The bound is too high by about the width
	// of the pass in steps, so a chain that is not cold has a gap above multigridFloor.
	coldGap = 1e-6
	// A pass is slow if its scale is within this factor of the bound. A scale is too high by about the length
	// of the pass, so it is rare for another to decide the gap.
	slowMargin = 1e3
	// An edge that is this many times as strong as the passes out of its basin is contracted, and states are left out
	// that are reached only by edges that are, all together, this many times weaker. Each changes the gap by about the
	// reciprocal. Rounding φ adds the energy ε² times the strongest edge that is left, which must be negligible too.
	contrast = 1e13
	// The logarithms of the conductances that are left, and of the masses that matter, span at most this much.
	coldSpan = 500
)

// A reduction is a cold chain with the floor of each deep well joined into one state, and the heights left out.
//
// In a deep well the slowest eigenfunction is constant to more digits than a float64 has, so its rounding there
// has more energy than the function itself. After the reduction the problem Kφ = λ·diag(mass)·φ is within float64, however cold.
type reduction struct {
	multigrid.Quotient
	mass      []float64 // of each group, in a unit that brings λ near 1
	logRate   float64   // the unit of λ
	slow      int       // the number of slow passes
	diffusive bool      // whether an eigenvalue that belongs to none of them could be as low
}

// reduce returns nil if the chain is not cold, or if float64 cannot hold it even when reduced.
func reduce(g *network.Network, l *network.Landscape) *reduction {
	if len(l.Passes) == 0 {
		return nil
	}
	slowest := slices.MinFunc(l.Passes, func(p, q network.Pass) int { return cmp.Compare(p.LogScale(), q.LogScale()) })
	logBound := cutBound(g, l, slowest)
	if logBound > math.Log(coldGap) {
		return nil
	}

	isSlow := func(p network.Pass) bool { return p.LogScale() <= logBound+math.Log(slowMargin) }
	slow := slices.DeleteFunc(slices.Clone(l.Passes), func(p network.Pass) bool { return !isSlow(p) })
	r := &reduction{logRate: logBound, slow: len(slow)}
	r.LogUnit, r.LogLeast = slow[0].LogConductance, slow[len(slow)-1].LogConductance-math.Log(contrast*float64(len(g.To)))
	levels := strongLevels(l, isSlow, logBound)
	// Unless every other eigenvalue is proved to be twice the bound, the gap could belong to a wide plateau or a long
	// tunnel, at any height. Nothing may then be left out or contracted.
	if r.diffusive = logBound+l.LogSettlingTime(g, isSlow) > -math.Ln2; r.diffusive {
		r.LogUnit, r.LogLeast = 0, slices.Min(g.LogSpeeds)-g.Span()-1
		levels = slices.Repeat([]float64{math.Inf(1)}, l.Wells)
	}
	if r.LogUnit-r.LogLeast > coldSpan {
		return nil
	}
	r.group(g, l, levels)
	return r
}

// strongLevels returns for each well the logarithm of the conductance from which its edges may be contracted.
func strongLevels(l *network.Landscape, isSlow func(network.Pass) bool, logBound float64) []float64 {
	// The slow passes part the wells into basins. A slow eigenfunction sends through a basin no more than its passes carry.
	basins := l.Basins(isSlow)
	ofBasin := slices.Repeat([]float64{math.Inf(-1)}, l.Wells)
	for _, p := range l.Passes {
		if isSlow(p) {
			for _, basin := range []int32{basins.Find(p.A), basins.Find(p.B)} {
				ofBasin[basin] = max(ofBasin[basin], p.LogConductance, logBound+p.LogMass)
			}
		}
	}
	// Nor does it send more through a cluster within a basin than the pass out of that carries, which may be far less.
	ofCluster := slices.Repeat([]float64{math.Inf(1)}, l.Wells+len(l.Passes))
	for k, p := range slices.Backward(l.Passes) {
		level := ofCluster[l.Wells+k]
		if ofCluster[p.Light], ofCluster[p.Heavy] = level, level; !isSlow(p) {
			ofCluster[p.Light] = min(level, p.LogConductance)
		}
	}
	levels := make([]float64, l.Wells)
	for w := range levels {
		levels[w] = min(ofBasin[basins.Find(int32(w))], ofCluster[w]) + math.Log(contrast)
	}
	return levels
}

// cutBound returns the logarithm of the Rayleigh quotient of the wells on one side of a pass, which is at least the gap.
func cutBound(g *network.Network, l *network.Landscape, cut network.Pass) float64 {
	sets := network.NewForest(l.Wells)
	for _, p := range l.Passes {
		if p != cut {
			sets.Join(sets.Find(p.A), sets.Find(p.B))
		}
	}
	inside := make([]bool, l.Wells)
	for w := range inside {
		inside[w] = sets.Find(int32(w)) == sets.Find(cut.A)
	}
	// No edge across the cut is stronger than the pass. The sides are at least as heavy as the clusters that it joined.
	flow := par.Sum(g.Len(), func(lo, hi int) (sum float64) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1] && inside[l.Well[i]]; e++ {
				if !inside[l.Well[g.To[e]]] {
					sum += math.Exp(g.LogConductance(i, e) - cut.LogConductance)
				}
			}
		}
		return sum
	})
	return cut.LogScale() + math.Log(flow)
}

// group contracts the edges that are strong for the wells at their ends, and finds the masses of the groups.
func (r *reduction) group(g *network.Network, l *network.Landscape, logStrong []float64) {
	joined, reached := network.NewForest(g.Len()), network.NewForest(g.Len())
	for i := range int32(g.Len()) {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if j, c := g.To[e], g.LogConductance(i, e); j < i && c >= r.LogLeast {
				reached.Join(reached.Find(i), reached.Find(j))
				if c >= max(logStrong[l.Well[i]], logStrong[l.Well[j]]) {
					joined.Join(joined.Find(i), joined.Find(j))
				}
			}
		}
	}
	// The heaviest well may outweigh the others beyond the range of a float64. Long before that it no longer moves.
	const logHeaviest = 100
	peak := reached.Find(int32(floats.MaxIdx(g.LogMass)))
	r.Group = make([]int32, g.Len())
	for i := range int32(g.Len()) {
		switch root := joined.Find(i); {
		case reached.Find(i) != peak:
			r.Group[i] = -1
			continue
		case root == i:
			r.Group[i], r.mass = int32(len(r.mass)), append(r.mass, 0)
		default:
			r.Group[i] = r.Group[root]
		}
		r.mass[r.Group[i]] += math.Exp(min(g.LogMass[i]+r.logRate-r.LogUnit, logHeaviest))
	}
	r.Groups = len(r.mass)
}
