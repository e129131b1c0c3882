package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/wide"
)

// ends holds the moments of the sources and of the sinks on one side of an edge.
type ends struct{ source, sink moments }

func (a ends) plus(b ends) ends { return ends{a.source.plus(b.source), a.sink.plus(b.sink)} }

func (a ends) shifted(length wide.Float) ends {
	return ends{a.source.shifted(length), a.sink.shifted(length)}
}

func (a ends) normal() ends {
	return ends{moments{a.source.mass.Normal(), a.source.moment.Normal()}, moments{a.sink.mass.Normal(), a.sink.moment.Normal()}}
}

// Load finds the moments of each subtree from the leaves inwards, and those of all the other states from the root
// outwards. So that nothing is subtracted, a state gets those of its later siblings on the way in, and of its
// earlier ones on the way out.
func (s *spread) Load(ctx context.Context, load, length []wide.Float) error {
	source, sink, narrowLength := narrowed(s.Source), narrowed(s.Sink), narrowed(length)
	if source != nil && sink != nil && narrowLength != nil {
		return sumLoads(ctx, load, len(s.trees), func() func(int, []wide.Float) error { return s.narrowLoader(source, sink, narrowLength) })
	}
	return sumLoads(ctx, load, len(s.trees), func() func(int, []wide.Float) error {
		n := s.Net.Len()
		inside, outside := make([]ends, n), make([]ends, n)
		return func(t int, load []wide.Float) error {
			for x := range inside {
				if inside[x] = (ends{source: moments{mass: s.Source[x]}}); int(s.treeOf[x]) == t {
					inside[x].sink.mass = s.Sink[x]
				}
			}
			for _, e := range slices.Backward(s.trees[t]) {
				x, parent := s.from(e), s.Net.To[e]
				inside[x] = inside[x].normal().shifted(length[e]) // now about the parent
				outside[x] = inside[parent]                       // the parent itself, and the later siblings
				inside[parent] = inside[parent].plus(inside[x])
			}
			// From here on, outside holds for a state that has been passed all that is beyond its subtree, and its children so far.
			outside[s.roots[t]] = ends{}
			for _, e := range s.trees[t] {
				x, parent := s.from(e), s.Net.To[e]
				beyond := outside[x].plus(outside[parent]).normal()
				load[e].Accumulate(inside[x].source.load(beyond.sink))
				load[s.reverse[e]].Accumulate(beyond.source.load(inside[x].sink))
				outside[x], outside[parent] = beyond.shifted(length[e]), outside[parent].plus(inside[x])
			}
			return nil
		}
	})
}

// narrowed returns nil unless a product of any three of the numbers is far inside the range of a float64.
func narrowed(numbers []wide.Float) []float64 {
	narrow := make([]float64, len(numbers))
	for i, v := range numbers {
		if narrow[i] = v.Float64(); !v.IsZero() && !(1e-90 < narrow[i] && narrow[i] < 1e90) {
			return nil
		}
	}
	return narrow
}

// narrowEnds is [ends] in float64, which takes a tenth of the time.
type narrowEnds struct{ source, sourceMoment, sink, sinkMoment float64 }

func (a narrowEnds) plus(b narrowEnds) narrowEnds {
	return narrowEnds{a.source + b.source, a.sourceMoment + b.sourceMoment, a.sink + b.sink, a.sinkMoment + b.sinkMoment}
}

func (a narrowEnds) shifted(length float64) narrowEnds {
	return narrowEnds{a.source, a.sourceMoment + a.source*length, a.sink, a.sinkMoment + a.sink*length}
}

// narrowLoader returns the worker of [spread.Load] in float64.
func (s *spread) narrowLoader(source, sink, length []float64) func(int, []wide.Float) error {
	inside, outside := make([]narrowEnds, len(source)), make([]narrowEnds, len(source))
	return func(t int, load []wide.Float) error {
		for x := range inside {
			if inside[x] = (narrowEnds{source: source[x]}); int(s.treeOf[x]) == t {
				inside[x].sink = sink[x]
			}
		}
		for _, e := range slices.Backward(s.trees[t]) {
			x, parent := s.from(e), s.Net.To[e]
			inside[x], outside[x] = inside[x].shifted(length[e]), inside[parent]
			inside[parent] = inside[parent].plus(inside[x])
		}
		outside[s.roots[t]] = narrowEnds{}
		for _, e := range s.trees[t] {
			x, parent := s.from(e), s.Net.To[e]
			within, beyond := inside[x], outside[x].plus(outside[parent])
			load[e].Accumulate(wide.From(within.sourceMoment*beyond.sink + within.source*beyond.sinkMoment))
			if within.sink > 0 {
				load[s.reverse[e]].Accumulate(wide.From(beyond.sourceMoment*within.sink + beyond.source*within.sinkMoment))
			}
			outside[x], outside[parent] = beyond.shifted(length[e]), outside[parent].plus(within)
		}
		return nil
	}
}
