package ising

import (
	"fmt"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/stream"
)

// Single flips all but never cross a barrier that grows with the lattice: that between the two signs
// of an ordered lattice, or that which keeps a stripe. The moves here turn many spins at once, and
// leave the Boltzmann law as it is.

// tilt returns HM/kT for some spins whose sum is M: half the logarithm of the odds that the field
// gives them against their reverse. It is 0 where HM is, even at T = 0.
func (m Model) tilt(M float64) float64 {
	if m.H == 0 || M == 0 {
		return 0
	}
	return m.H * M / math.Abs(m.KT()) // T may be -0
}

// reverses decides by the heat-bath rule whether to reverse some spins whose sum is M, when that
// changes no energy but the field's.
func (m Model) reverses(M int, rng *stream.Stream) bool {
	odds := 1.0
	if m.H != 0 {
		odds = math.Exp(2 * m.tilt(float64(M)))
	}
	return rng.Float64()*(1+odds) < 1
}

// clustersAfter reports whether a cluster update follows a sweep. Sweeps are numbered from -p.Burn.
// An update costs about as much as 20 sweeps, so they are made only where single flips fail.
func (p Plan) clustersAfter(m Model, sweep int) bool {
	switch {
	case p.SingleFlips:
		return false
	case m.Dim == 1 && 2*m.KT() < math.Abs(m.J) && math.Abs(m.H) < m.KT():
		// The domains of this ring are over 50 spins long, and their walls take hundreds of sweeps to
		// meet. One update in 8 sweeps gives the default plan over 1,000 independent draws.
		return sweep%8 == 0
	}
	// Spins that do not begin in a ground state may freeze into stripes. Once 32 sweeps have formed the
	// domains, each update joins two of them with probability ½, so 64 updates leave none.
	const first, every, updates = 32, 4, 64
	done := sweep + p.Burn - first
	return sweep < 0 && done >= 0 && done < every*updates && done%every == 0 && (p.Start == Hot || p.From != nil) && m.ordered()
}

// clusterBytes is the memory that a [clusters] takes for each spin.
const clusterBytes = 9

// clusters is the workspace of Swendsen and Wang's update. Spin (i, j) has the index i*side + j.
type clusters struct {
	spin   []int8
	parent network.Forest
	sum    []int32 // of the spins of the cluster, at its root
}

// update joins the spins of each satisfied bond with probability 1 - exp(-2|J|/kT), and then offers
// each cluster a reversal.
func (c *clusters) update(m Model, s *Spins, rng *stream.Stream, meter *par.Meter) error {
	n, side := int32(m.Len()), int32(m.Side)
	if c.spin == nil {
		if err := budget.Check("ising: a cluster update", clusterBytes*float64(n)); err != nil {
			return fmt.Errorf("%w, or Plan.SingleFlips", err)
		}
		c.spin, c.parent, c.sum = make([]int8, n), make(network.Forest, n), make([]int32, n)
	}
	for k := range n {
		c.spin[k], c.parent[k] = int8(s.At(int(k/side), int(k%side))), k
		c.sum[k] = int32(c.spin[k])
	}
	joins := -math.Expm1(-2 * math.Abs(m.J/m.KT()))
	bond := func(a, b int32) {
		if (c.spin[a] == c.spin[b]) != (m.J > 0) || rng.Float64() >= joins {
			return
		}
		if a, b = c.parent.Find(a), c.parent.Find(b); a != b {
			c.sum[c.parent.Join(a, b)] = c.sum[a] + c.sum[b]
		}
	}
	for k := range n {
		if k%(1<<16) == 1<<16-1 { // about once in a millisecond
			if err := meter.Check(); err != nil {
				return err
			}
		}
		if bond(k, k-k%side+(k+1)%side); m.Dim == 2 {
			bond(k, (k+side)%n)
		}
	}
	// A parent comes before its children, so spin can now hold the factor by which each is multiplied.
	for k := range n {
		switch {
		case c.parent[k] != k:
			c.spin[k] = c.spin[c.parent[k]]
		case m.reverses(int(c.sum[k]), rng):
			c.spin[k] = -1
		default:
			c.spin[k] = 1
		}
		if c.spin[k] < 0 {
			s.flip(int(k/side), int(k%side))
		}
	}
	return nil
}
