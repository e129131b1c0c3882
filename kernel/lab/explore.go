package lab

import (
	"errors"
	"fmt"
	"slices"

	"metrolab/kernel/lab/host"
	"metrolab/metro"
	"metrolab/metro/fig"
)

// Explorable is what [Explore] takes.
type Explorable interface {
	*metro.Spectrum | *metro.Chain
}

const (
	exploredModes = 8 // of a chain
	maxAngles     = 5 // so an eigenspace of up to six dimensions can be turned through in full
)

var views = append(slices.Clip(aspects), "relaxation to π")

const relaxationView = 4

// Explore shows the eigenfunctions of a spectrum, or the first eight of a chain,
// beside a ladder of the eigenvalues.
//
// Controls choose the mode and the view: φ, √π·φ, the nodal domains, or the
// density under the nodal line. On a cube they choose an axis and a slice, and
// for a repeated eigenvalue they turn through its eigenspace. The last view plays
// the law of the chain, from a chosen start, as it relaxes to π.
func Explore[S Explorable](subject S) {
	var e explorer
	switch v := any(subject).(type) {
	case *metro.Spectrum:
		e.spectrum = v
	case *metro.Chain:
		if v != nil && v.Len() > 0 {
			e.spectrum = Eigen(v, min(exploredModes, v.Len()-v.Removed()-1))
		}
	}
	if e.spectrum == nil || e.spectrum.Chain == nil {
		host.Get().Fail(errors.New("lab: Explore got a nil or empty value; give it a chain from Grid or a spectrum from Eigen"))
	}
	e.last = len(e.spectrum.Values) - 1
	Interact(e.draw)
}

type explorer struct {
	spectrum *metro.Spectrum // grows if the last eigenvalue has copies beyond its end
	last     int             // the highest mode on offer
	latest   moment
}

func (e *explorer) draw(c *Controls) any {
	show := c.choice("view", views)
	if show == relaxationView {
		return e.relaxation(c)
	}
	j := c.IntSlider("mode", 0, e.last, min(1, e.last))
	view := askView(c, e.spectrum.Chain, fig.Aspect(show))
	view.Turn = e.turn(c, j)
	return fig.Panels(fig.ModeView(e.spectrum, j, view), fig.Ladder(e.spectrum, j)).Widths(5, 2).Resize(800, 440)
}

var axes = []string{"x", "y", "z"}

// slice asks for a plane, if the chain is a cube.
func (e *explorer) slice(c *Controls) (axis string, cell int) {
	shape := e.spectrum.Chain.Shape()
	if len(shape) != len(axes) {
		return "", 0
	}
	axis = c.Dropdown("axis", "z", "y", "x")
	n := shape[slices.Index(axes, axis)]
	return axis, c.IntSlider("slice", 0, n-1, n/2)
}

// turn asks for an angle towards each other copy of eigenvalue j.
func (e *explorer) turn(c *Controls, j int) (angles []float64) {
	first, copies := e.spectrum.Multiplicity(j)
	needed := j
	for other := first; other < first+copies && len(angles) < maxAngles; other++ {
		if other == j {
			continue
		}
		name := "turn (°)"
		if len(angles) > 0 {
			name = fmt.Sprintf("turn %d (°)", len(angles)+1)
		}
		angle := c.Slider(name, 0, 360, 0)
		if angles = append(angles, angle); angle != 0 {
			needed = other
		}
	}
	if needed >= len(e.spectrum.Values) {
		e.spectrum = Eigen(e.spectrum.Chain, max(needed, first+min(copies-1, maxAngles)))
	}
	return angles
}
