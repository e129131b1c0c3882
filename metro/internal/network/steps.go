package network

import (
	"context"
	"math"
	"slices"
)

// FromSteps returns the Metropolis chain that proposes each of l.Steps, with either sign, with equal
// probability. It keeps its arguments. If ctx is done, the result lacks some arcs.
func FromSteps(ctx context.Context, logMass []float64, l *Lattice) *Network {
	g := &Network{LogMass: logMass, Lattice: l, Start: make([]int32, len(logMass)+1)}
	logSpeed := -math.Log(float64(2 * len(l.Steps)))
	var ends []int32
	stopped := false
	l.Each(func(state int32, index []int) {
		ends = ends[:0]
		if stopped = stopped || state%256 == 0 && ctx.Err() != nil; !stopped {
			for _, step := range l.Steps {
				ends = append(ends, l.after(index, step, 1), l.after(index, step, -1))
			}
		}
		// Several steps lead to one cell if they are listed twice, or meet round a periodic axis.
		slices.Sort(ends)
		times := 0.0
		for k, j := range ends {
			if times++; k+1 < len(ends) && ends[k+1] == j {
				continue
			}
			if j >= 0 && j != state {
				g.To, g.LogSpeeds = append(g.To, j), append(g.LogSpeeds, logSpeed+math.Log(times))
			}
			times = 0
		}
		g.Start[state+1] = int32(len(g.To))
	})
	return g.finish()
}

// after returns the state that a step with the given sign reaches from a cell, or -1.
func (l *Lattice) after(index, step []int, sign int) int32 {
	cell := 0
	for axis, n := range l.Shape {
		d := step[axis]
		if l.Periodic[axis] {
			d %= n
		} else if d <= -n || d >= n {
			return -1
		}
		i := index[axis] + sign*d
		if i < 0 || i >= n {
			if !l.Periodic[axis] {
				return -1
			}
			i = (i + n) % n
		}
		cell = cell*n + i
	}
	return l.Cells.State(cell)
}

// JoinsNeighbours reports whether the steps include that of one cell along each axis. It is false of
// a nil Lattice.
func (l *Lattice) JoinsNeighbours() bool {
	if l == nil || l.Steps == nil {
		return l != nil
	}
	for axis := range l.Shape {
		up, down := make([]int, len(l.Shape)), make([]int, len(l.Shape))
		up[axis], down[axis] = 1, -1
		if !slices.ContainsFunc(l.Steps, func(s []int) bool { return slices.Equal(s, up) || slices.Equal(s, down) }) {
			return false
		}
	}
	return true
}
