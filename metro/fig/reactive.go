package fig

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/polyline"
	"metrolab/metro/fig/internal/streamline"
	"metrolab/metro/fig/internal/typeset"
)

// half is a little off 1/2, which a committor or a membership may equal, but for rounding, all over a well in the middle.
const half = 0.5 + 1e-6

// Reactive draws the committor of a reaction, and beside it the share of the flux that passes through each
// state. On a square it adds lines of flow, which carry equal shares. On more axes the flux is summed
// over those after the second, and the committor is the greatest behind each point. The flux of a long step
// is drawn in the cells that it jumps over too.
func Reactive(r *metro.Reaction) *Figure {
	if r == nil || r.Chain == nil {
		return New().failf("the reaction is nil or empty; compute one with Reactive")
	}
	c := r.Chain
	committor := overStates(c, slices.Clone(r.Committor.Values), "Committor", "committor")
	var flux *Figure
	if c.Dim() < 2 {
		flux = overStates(c, slices.Clone(r.Through.Values), "Share of the flux", "share").YLim(0, 1.05)
	} else {
		committor.ColorLim(0, 1)
		flux = fluxMap(r)
	}
	return Panels(committor, flux).Title("Capacity " + typeset.FromLog(r.Capacity, r.LogCapacity) + ", rate " + typeset.FromLog(r.Rate, r.LogRate))
}

// A crossing is a move along one of the first two axes on which the committor passes 1/2.
type crossing struct {
	at    polyline.Point // in cells
	share float64
}

// fluxMap draws the flux of a reaction on a grid of two axes or more.
func fluxMap(r *metro.Reaction) *Figure {
	const lines = 12
	c, behind := r.Chain, depthOf(r.Chain)
	flow, crossings := projectFlux(r)
	through := withoutRemoved(c, make([]float64, c.Len()))
	for state, v := range through {
		through[state] = v + flow.Through(state/behind)
	}
	f := overStates(c, through, "", "share").Title("Share of the flux")
	if behind > 1 {
		f.Title("Share of the flux (summed over the other axes)")
	}
	// The flux crowds into a small region. Its colours are spent on the pass instead.
	top := 0.0
	for _, x := range crossings {
		top = max(top, x.share)
	}
	if top > 0 {
		f.ColorLim(0, min(2*top, 1))
	}
	lo, hi := c.Box()
	var x, y []float64
	for _, seed := range seeds(crossings, lines) {
		for _, p := range append(flow.Trace(seed), polyline.Point{X: math.NaN(), Y: math.NaN()}) {
			x, y = append(x, lo[0]+(hi[0]-lo[0])*p.X/float64(flow.NX)), append(y, lo[1]+(hi[1]-lo[1])*p.Y/float64(flow.NY))
		}
	}
	if x != nil {
		f.Line(x, y).latest("Reactive", func(s *series) {
			s.color, s.width, s.about = seriesColors[1], px, fmt.Sprintf("%d lines of flow", lines)
		})
	}
	return f.markEnd(r, r.From, "from").markEnd(r, r.To, "to")
}

// markEnd marks the states of a region through which the flux passes.
func (f *Figure) markEnd(r *metro.Reaction, states []int, name string) *Figure {
	const least = 1e-3 // of the greatest share: the rest of a large region's border carries nothing that shows
	top := 0.0
	for _, state := range states {
		top = max(top, r.Through.Values[state])
	}
	var x, y []float64
	for _, state := range states {
		if r.Through.Values[state] >= least*top {
			at := placeOf(r.Chain, state, nil)
			x, y = append(x, at.X), append(y, at.Y)
		}
	}
	return f.Overlay(x, y).Named(name)
}

// projectFlux sums the shares of the flux over the axes after the second.
func projectFlux(r *metro.Reaction) (*streamline.Flow, []crossing) {
	c, behind, shape := r.Chain, depthOf(r.Chain), r.Chain.Shape()
	flow := streamline.New(shape[0], shape[1])
	for _, state := range slices.Concat(r.From, r.To) {
		flow.End[state/behind] = true
	}
	var crossings []crossing
	var cells []int
	index := map[polyline.Point]int{}
	for from := range c.Len() {
		for to := range c.LogMoves(from) {
			share := math.Exp(r.LogFlux(from, to) - r.LogCapacity)
			if share == 0 || from/behind == to/behind {
				continue
			}
			cells = appendStaircase(cells[:0], c, shape, from/behind, to/behind)
			crossed := -1 // the face at which the committor passes 1/2, if it rises evenly on the way
			if q := r.Committor.Values; q[from] < half && q[to] >= half {
				crossed = min(int((half-q[from])/(q[to]-q[from])*float64(len(cells)-1)), len(cells)-2)
			}
			for face, next := range cells[1:] {
				at := flow.Add(cells[face], next, share)
				if face != crossed {
					continue
				}
				if _, seen := index[at]; !seen {
					index[at], crossings = len(crossings), append(crossings, crossing{at: at})
				}
				crossings[index[at]].share += share
			}
		}
	}
	return flow, crossings
}

// appendStaircase appends the cells of the first two axes that lie on the straight way from one to another, both
// included. A flow passes only between neighbours, and a [metro.Rule] may have longer steps.
func appendStaircase(cells []int, c *metro.Chain, shape []int, from, to int) []int {
	at, end := [2]int{from / shape[1], from % shape[1]}, [2]int{to / shape[1], to % shape[1]}
	var sign, length, done [2]int
	for axis, n := range shape[:2] {
		d := end[axis] - at[axis]
		if sign[axis], length[axis] = cmp.Compare(d, 0), max(d, -d); c.IsPeriodic(axis) && 2*length[axis] > n {
			sign[axis], length[axis] = -sign[axis], n-length[axis]
		}
	}
	for cells = append(cells, from); done != length; cells = append(cells, at[0]*shape[1]+at[1]) {
		axis := 0 // the one whose next face the segment between the centres meets first
		if (2*done[0]+1)*length[1] > (2*done[1]+1)*length[0] {
			axis = 1
		}
		at[axis] = (at[axis] + sign[axis] + shape[axis]) % shape[axis]
		done[axis]++
	}
	return cells
}

// seeds returns n points that divide the crossings into equal shares, along the axis on which they
// are more spread out.
func seeds(crossings []crossing, n int) (points []polyline.Point) {
	var total, excess float64 // excess is the variance of x less that of y, times the total
	var sum polyline.Point
	for _, c := range crossings {
		total, sum.X, sum.Y = total+c.share, sum.X+c.share*c.at.X, sum.Y+c.share*c.at.Y
	}
	for _, c := range crossings {
		dx, dy := c.at.X-sum.X/total, c.at.Y-sum.Y/total
		excess += c.share * (dx*dx - dy*dy)
	}
	slices.SortStableFunc(crossings, func(a, b crossing) int {
		if excess > 0 {
			return cmp.Compare(a.at.X, b.at.X)
		}
		return cmp.Compare(a.at.Y, b.at.Y)
	})
	passed := 0.0
	for _, c := range crossings {
		for len(points) < n {
			along := (total*(float64(len(points))+0.5)/float64(n) - passed) / c.share
			if along >= 1 {
				break
			}
			if at := c.at; at.X == math.Floor(at.X) { // the face is upright
				points = append(points, polyline.Point{X: at.X, Y: at.Y + along - 0.5})
			} else {
				points = append(points, polyline.Point{X: at.X + along - 0.5, Y: at.Y})
			}
		}
		passed += c.share
	}
	return points
}
