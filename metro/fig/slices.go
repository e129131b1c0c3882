package fig

import (
	"slices"

	"metrolab/metro"
)

// Slices draws a function of the states of a cube, such as s.Mode(j) or c.LogPi(), on planes across
// the axis "x", "y" or "z". The planes are given by their cells along it, and are by default six,
// evenly spaced. All have the colour scale of the whole cube.
func Slices(c *metro.Chain, values []float64, axis string, cells ...int) *Figure {
	switch {
	case c == nil || c.Dim() != 3:
		return New().failf("Slices got the %v; give a grid of three axes", c)
	case len(values) != c.Len():
		return New().failf("Slices got %d values for %d states; give one for each", len(values), c.Len())
	}
	m := &mode{shape: c.Shape()}
	m.lo, m.hi = c.Box()
	fixed, failed := m.checkSlices(axis, cells...)
	if failed != nil {
		return failed
	}
	if len(cells) == 0 {
		cells = nil // appending would write to the spare capacity of the caller's slice
		n := min(m.shape[fixed], 6)
		for i := range n {
			cells = append(cells, (2*i+1)*m.shape[fixed]/(2*n))
		}
	}
	values = withoutRemoved(c, slices.Clone(values))
	whole := newColorScale(values)
	var panels []*Figure
	for _, cell := range cells {
		f := m.drawSection(values, fixed, cell)
		*f.bar = *whole
		f.cells.Periodic = periodicAxes(c, fixed)
		panels = append(panels, f)
	}
	if len(panels) == 1 {
		return panels[0]
	}
	return Panels(panels...)
}

// checkSlices returns the number of a cube's axis, or else a figure that carries the error.
func (m *mode) checkSlices(axis string, cells ...int) (int, *Figure) {
	fixed := slices.Index(axisNames[:], axis)
	switch {
	case fixed < 0:
		return 0, New().failf(`there is no axis %q; choose "x", "y" or "z"`, axis)
	case len(cells) > maxPanels:
		return 0, New().failf("cannot draw %d slices; give at most %d", len(cells), maxPanels)
	}
	for _, cell := range cells {
		if cell < 0 || cell >= m.shape[fixed] {
			return 0, New().failf("there is no cell %d along %s; choose from 0 to %d", cell, axis, m.shape[fixed]-1)
		}
	}
	return fixed, nil
}
