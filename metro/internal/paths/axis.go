package paths

import (
	"cmp"
	"context"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/wide"
)

// A moments holds, for some masses at a distance from a cell, Σ mass and Σ mass·distance. Both are
// sums of few positive terms, which a product can take without their being normalised.
type moments struct{ mass, moment wide.Float }

func (p moments) plus(q moments) moments {
	p.mass.Accumulate(q.mass)
	p.moment.Accumulate(q.moment)
	return p
}

// shifted returns the moments about a cell that is a given length further away.
func (p moments) shifted(length wide.Float) moments {
	p.moment.Accumulate(p.mass.Mul(length))
	return p
}

// load returns Σ mass·mass·length over the paths from the masses of p to those of q, by way of their cell.
func (p moments) load(q moments) wide.Float {
	load := p.moment.Mul(q.mass)
	load.Accumulate(p.mass.Mul(q.moment))
	return load
}

type byAxis struct{ *lattice }

// ByAxis returns the paths on a grid that correct the first coordinate, then the second, and so
// on. Their loads cost O(d·cells).
func ByAxis(d Demand) Family { return byAxis{newLattice(d)} }

func (b byAxis) Path(x, y int32) []int32 {
	return b.walk(x, y, func(slots, delta []int) []int {
		var slot, cell int
		for axis, d := range delta {
			for range max(d, -d) {
				slot, cell = b.step(cell, axis, d)
				slots = append(slots, slot)
			}
		}
		return slots
	})
}

// Load spreads the sources along the axes in order, and the sinks along them in reverse. A path
// uses an edge on some axis when its source, spread along the earlier axes, lies on one side of the
// edge, and its sink, spread along the later ones, lies on the other.
func (b byAxis) Load(ctx context.Context, load, length []wide.Float) error {
	last := len(b.shape) - 1
	sinks := make([][]moments, last+1)
	sinks[last] = b.field(b.Sink)
	for axis := last; axis > 0; axis-- {
		sinks[axis-1] = budget.Make[moments](len(sinks[axis]))
		err := b.eachLine(ctx, axis, length, func(l *line) error {
			l.sink.gather(l, sinks[axis])
			l.sink.spread(l, sinks[axis-1])
			return nil
		})
		if err != nil {
			return err
		}
	}
	sources := b.field(b.Source)
	for axis := range b.shape {
		err := b.eachLine(ctx, axis, length, func(l *line) error {
			l.source.gather(l, sources)
			l.sink.gather(l, sinks[axis])
			if axis < last {
				l.source.spread(l, sources)
			}
			return l.cross(load)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// field returns by cell the moments of each mass about its own cell.
func (b byAxis) field(mass []wide.Float) []moments {
	field := budget.Make[moments](b.Net.Lattice.Size())
	for i, m := range mass {
		field[b.cell(int32(i))].mass = m
	}
	return field
}

// A line is a row of cells along one axis. Edge k joins its cells k and k+1.
type line struct {
	first, stride int
	up, down      []int32 // the arcs of each edge
	length        []wide.Float
	source, sink  sums
}

// sums holds the prefix and suffix sums of a line: the moments about each cell k of the cells up to k,
// and of those from k on.
type sums struct{ below, above []moments }

// eachLine calls do, in parallel, for each line along an axis, and returns the error of the first that fails.
func (b byAxis) eachLine(ctx context.Context, axis int, length []wide.Float, do func(*line) error) error {
	n, stride := b.shape[axis], b.stride[axis]
	newLine := func() *line {
		return &line{
			stride: stride, up: make([]int32, n-1), down: make([]int32, n-1), length: make([]wide.Float, n-1),
			source: sums{make([]moments, n), make([]moments, n)}, sink: sums{make([]moments, n), make([]moments, n)},
		}
	}
	errs := make([]error, b.Net.Lattice.Size()/n)
	par.With(len(errs), newLine, func(l *line, i int, _ bool) {
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		l.first = i/stride*stride*n + i%stride
		for k := range l.length {
			cell := l.first + k*stride
			l.up[k], l.down[k], l.length[k] = b.arcs[b.slot(cell, axis, 0)], b.arcs[b.slot(cell+stride, axis, 1)], wide.Float{}
			if l.up[k] >= 0 {
				l.length[k] = length[l.up[k]]
			}
		}
		errs[i] = do(l)
	})
	return cmp.Or(errs...)
}

// gather finds the sums of a field along a line.
func (s sums) gather(l *line, field []moments) {
	for k := range s.below {
		s.below[k] = field[l.first+k*l.stride]
	}
	copy(s.above, s.below)
	for k, length := range l.length {
		s.below[k+1] = s.below[k+1].plus(s.below[k].shifted(length))
	}
	for k := len(l.length) - 1; k >= 0; k-- {
		s.above[k] = s.above[k].plus(s.above[k+1].shifted(l.length[k]))
	}
}

// spread writes to each cell the moments about it of the whole line.
func (s sums) spread(l *line, field []moments) {
	for k, p := range s.below {
		if k < len(l.length) {
			p = p.plus(s.above[k+1].shifted(l.length[k]))
		}
		field[l.first+k*l.stride] = p
	}
}

// cross adds the loads on the edges of the line.
func (l *line) cross(load []wide.Float) error {
	for k, length := range l.length {
		rising, falling := l.source.below[k], l.source.above[k+1]
		if l.up[k] >= 0 {
			load[l.up[k]].Accumulate(rising.shifted(length).load(l.sink.above[k+1]))
			load[l.down[k]].Accumulate(falling.shifted(length).load(l.sink.below[k]))
		} else if !rising.mass.Mul(l.sink.above[k+1].mass).IsZero() || !falling.mass.Mul(l.sink.below[k].mass).IsZero() {
			return Blocked{l.first + k*l.stride, l.first + (k+1)*l.stride}
		}
	}
	return nil
}
