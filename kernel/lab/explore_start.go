package lab

import (
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig"
)

// slowestStart returns the state at which the slowest mode is most concentrated, since that is slow to be forgotten.
func slowestStart(s *metro.Spectrum) (start int) {
	tallest := 0.0
	for state, v := range s.Weighted(min(1, len(s.Values)-1)) {
		if math.Abs(v) > tallest*(1+1e-6) { // rounding must not choose between symmetric peaks
			start, tallest = state, math.Abs(v)
		}
	}
	return start
}

// startHasSliders reports whether the start is chosen by its coordinates, and not by its number.
func (e *explorer) startHasSliders() bool { return e.chain.Dim() >= 1 && e.chain.Dim() <= 3 }

func (e *explorer) startSlider(axis int) string { return "start " + fig.AxisName(e.chain, axis) }

// askStart asks for a state. For one of density zero it takes the nearest other.
func (e *explorer) askStart(c *Controls) int {
	if !e.startHasSliders() {
		return e.nearestLive(c.IntSlider("start", 0, e.chain.Len()-1, e.offer))
	}
	point := e.chain.Point(e.offer)
	lo, hi := e.chain.Box()
	for axis := range point {
		point[axis] = c.Slider(e.startSlider(axis), lo[axis], hi[axis], point[axis])
	}
	return e.nearestLive(e.chain.StateAt(point...))
}

// startControls returns the values at which the controls of askStart give a state.
func (e *explorer) startControls(state int) map[string]float64 {
	if !e.startHasSliders() {
		return map[string]float64{"start": float64(state)}
	}
	values := map[string]float64{}
	for axis, x := range e.chain.Point(state) {
		values[e.startSlider(axis)] = x
	}
	return values
}

// nearestLive returns the state of positive density that is nearest to a state, in cells.
func (e *explorer) nearestLive(state int) (nearest int) {
	if !e.removed(state) {
		return state
	}
	shape, least := shapeOf(e.chain), math.MaxInt
	for other := range e.chain.Len() {
		square, a, b := 0, state, other
		for _, n := range slices.Backward(shape) {
			square, a, b = square+(a%n-b%n)*(a%n-b%n), a/n, b/n
		}
		if square < least && !e.removed(other) {
			nearest, least = other, square
		}
	}
	return nearest
}

// askPlaneNear is like askPlane, but the plane passes through the start until that is turned off.
func (e *explorer) askPlaneNear(c *Controls, start int) *fig.Plane {
	plane := askAxes(c, e.chain, e.opening)
	switch {
	case plane == nil:
	case c.Checkbox("through the start", true):
		plane.Through = cellsOf(e.chain, start)
	default:
		plane.Through = askCells(c, e.chain, plane)
	}
	return plane
}

// markStart puts a dot at the start on a figure of π, unless the figure is of a plane that misses it.
func (e *explorer) markStart(f *fig.Figure, start int, plane *fig.Plane) {
	point := e.chain.Point(start)
	switch e.chain.Dim() {
	case 0:
		point = []float64{float64(start), e.limit.Values[start]}
	case 1:
		point = append(point, e.limit.Values[start])
	case 2:
	default:
		cells := cellsOf(e.chain, start)
		cells[plane.Across], cells[plane.Up] = plane.Through[plane.Across], plane.Through[plane.Up]
		if !slices.Equal(cells, plane.Through) {
			return
		}
		point = []float64{point[plane.Across], point[plane.Up]}
	}
	f.Overlay(point[:1], point[1:]).Title(f.Plot().Title.Text + ", and the start")
}

// shapeOf returns the shape of a grid, and takes any other chain for a line of its states.
func shapeOf(c *metro.Chain) []int {
	if c.Dim() == 0 {
		return []int{c.Len()}
	}
	return c.Shape()
}

// cellsOf returns the cell of a state along each axis of a grid.
func cellsOf(c *metro.Chain, state int) []int {
	cells := c.Shape()
	for axis, n := range slices.Backward(cells) {
		cells[axis], state = state%n, state/n
	}
	return cells
}
