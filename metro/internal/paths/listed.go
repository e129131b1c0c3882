package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

type listed struct {
	Demand
	start []int32 // of the path from x to target t, at t·states + x
	arcs  []int32
}

// Listed returns the paths whose arcs route appends to its first argument. It calls route once for
// each pair of different states, from the calling goroutine.
func Listed(ctx context.Context, d Demand, route func(arcs []int32, x, y int32) ([]int32, error)) (Family, error) {
	l := &listed{Demand: d, start: make([]int32, 1, int(d.Pairs())+1)}
	for _, y := range d.Targets {
		for x := range int32(d.Net.Len()) {
			var err error
			if x%64 == 0 {
				err = progress.Report(ctx, "listing the paths", float64(len(l.start))/d.Pairs())
			}
			if x != y && err == nil {
				l.arcs, err = route(l.arcs, x, y)
			}
			if err != nil {
				return nil, err
			}
			l.start = append(l.start, int32(len(l.arcs)))
		}
	}
	return l, nil
}

func (l *listed) between(x int32, t int) []int32 {
	pair := t*l.Net.Len() + int(x)
	return l.arcs[l.start[pair]:l.start[pair+1]]
}

func (l *listed) Path(x, y int32) []int32 {
	t, _ := slices.BinarySearch(l.Targets, y)
	path := []int32{x}
	for _, e := range l.between(x, t) {
		path = append(path, l.Net.To[e])
	}
	return path
}

func (l *listed) Load(ctx context.Context, load, length []wide.Float) error {
	return sumLoads(ctx, load, len(l.Targets), func() func(int, []wide.Float) error {
		return func(t int, load []wide.Float) error {
			for x, mass := range l.Source {
				addPath(load, length, l.between(int32(x), t), mass.Mul(l.Sink[l.Targets[t]]))
			}
			return nil
		}
	})
}
