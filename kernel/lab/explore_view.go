package lab

import (
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig"
)

// aspects names the ways to show a mode, in the order of fig.Aspect.
var aspects = []string{"φ", "√π·φ", "nodal domains", "density and nodal line"}

// openingPlane returns a plane whose axes show mode j, if the chain has more than three to choose from.
func openingPlane(s *metro.Spectrum, j int) fig.Plane {
	if s.Chain.Dim() <= 3 {
		return fig.Plane{}
	}
	plane, _ := fig.BestPlane(s, j) // Drawing the mode reports any error.
	return plane
}

// askView asks for the plane and the surface, as far as the chain and the aspect have them.
func askView(c *Controls, chain *metro.Chain, opening fig.Plane, show fig.Aspect) fig.View {
	view := fig.View{Show: show, Plane: askPlane(c, chain, opening)}
	if show == fig.Eigenfunction || show == fig.Weighted {
		view.Surface = askSurface(c, chain)
	}
	return view
}

// askSurface asks whether to raise the map, if the chain has one.
func askSurface(c *Controls, chain *metro.Chain) bool {
	return chain.Dim() >= 2 && c.Checkbox("surface", false)
}

// askPlane asks for a slice, which at first passes through the middle. It returns nil unless the chain
// is a grid of three axes or more.
func askPlane(c *Controls, chain *metro.Chain, opening fig.Plane) *fig.Plane {
	plane := askAxes(c, chain, opening)
	if plane != nil {
		plane.Through = askCells(c, chain, plane)
	}
	return plane
}

// askAxes is like askPlane, but leaves the place of the plane to the caller.
func askAxes(c *Controls, chain *metro.Chain, opening fig.Plane) *fig.Plane {
	if chain.Dim() < 3 {
		return nil
	}
	free := make([]int, chain.Dim())
	for axis := range free {
		free[axis] = axis
	}
	take := func(control string, start int) int {
		names := make([]string, len(free))
		for i, axis := range free {
			names[i] = fig.AxisName(chain, axis)
		}
		i := c.choice(control, names, max(slices.Index(free, start), 0))
		axis := free[i]
		free = slices.Delete(free, i, i+1)
		return axis
	}
	if chain.Dim() > 3 {
		return &fig.Plane{Across: take("across", opening.Across), Up: take("up", opening.Up)}
	}
	slices.Reverse(free)
	take("axis", free[0])
	return &fig.Plane{Across: free[1], Up: free[0]}
}

// askCells asks for a cell along each axis that a plane does not span.
func askCells(c *Controls, chain *metro.Chain, plane *fig.Plane) []int {
	cells := make([]int, chain.Dim())
	for axis, n := range chain.Shape() {
		if axis == plane.Across || axis == plane.Up {
			continue
		}
		name := "slice"
		if chain.Dim() > 3 {
			name += " " + fig.AxisName(chain, axis)
		}
		cells[axis] = c.IntSlider(name, 0, n-1, n/2)
	}
	return cells
}
