package lab

import (
	"fmt"
	"maps"
	"slices"

	"metrolab/kernel/lab/host"
	"metrolab/metro/fig"
	"metrolab/notebooks/panel"
)

// farthest bounds the coordinates of a point.
const farthest = 1e300

// Point chooses a point, at first (x, y), by a click on the figure that the function returns:
//
//	lab.Interact(func(c *lab.Controls) any {
//		x, y := c.Point("start", 0, 0)
//		return fig.Contour(U, -2, 2, -2, 2).Scatter([]float64{x}, []float64{y})
//	})
//
// Its coordinates are those of the axes. They stand in two boxes, where they can also be typed.
// If a plot has several points, a list chooses the one that a click moves.
func (c *Controls) Point(name string, x, y float64) (float64, float64) {
	return c.PointIn(0, name, x, y)
}

// PointIn is Point for one of the plots of a fig.Panels, counted from 0.
func (c *Controls) PointIn(plot int, name string, x, y float64) (float64, float64) {
	if plot < 0 {
		host.Get().Fail(fmt.Errorf("lab: the point %q is in plot %d; count the plots from 0", name, plot))
	}
	x = c.value(panel.Control{Kind: panel.Number, Name: name + " x", Min: -farthest, Max: farthest, Start: x})
	y = c.value(panel.Control{Kind: panel.Number, Name: name + " y", Min: -farthest, Max: farthest, Start: y})
	if c.points == nil {
		c.points = map[int][]string{}
	}
	if !slices.Contains(c.points[plot], name) {
		c.points[plot] = append(c.points[plot], name)
	}
	return x, y
}

// followClicks lets a click move one point of each plot, once the function has asked for them all.
func (c *Controls) followClicks() {
	for _, plot := range slices.Sorted(maps.Keys(c.points)) {
		names := c.points[plot]
		name := names[0]
		switch {
		case len(names) > 1 && len(c.points) > 1:
			name = c.Dropdown(fmt.Sprintf("a click on plot %d moves", plot), names...)
		case len(names) > 1:
			name = c.Dropdown("a click moves", names...)
		}
		c.onClick(func(at fig.Spot) map[string]float64 {
			if at.Plot != plot {
				return nil
			}
			return map[string]float64{name + " x": at.X, name + " y": at.Y}
		})
	}
}

// onClick has a click on the figure set the controls that f names: a dropdown to the index of an option, and a
// checkbox to 0 or 1. A play button that it sets then runs. f must be quick, and must not fail.
func (c *Controls) onClick(f func(at fig.Spot) map[string]float64) { c.call.OnClick(f) }
