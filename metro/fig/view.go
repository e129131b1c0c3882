package fig

import (
	"fmt"
	"math"

	"metrolab/metro"
)

// An Aspect is what [ModeView] shows of an eigenfunction.
type Aspect int

// The aspects of an eigenfunction φ.
const (
	Eigenfunction Aspect = iota // φ, clipped where it is huge
	Weighted                    // √π·φ, which is large only where the chain spends time
	NodalDomains                // the connected sets on which φ has one sign
	NodalLine                   // the density, under the line on which φ is zero
)

// A View is a way of looking at an eigenfunction. The zero value shows φ itself.
type View struct {
	Show Aspect
	// Turn moves through the eigenspace of a repeated eigenvalue. It holds angles in degrees, one
	// for each of the other copies in their order: each angle θ takes φ to cos θ·φ + sin θ·(that copy).
	Turn []float64
	// Axis is "x", "y" or "z", and chooses the plane of a cube that lies at Cell along that axis.
	// Without it the plane is the one that [Modes] shows.
	Axis string
	Cell int
}

// ModeView draws the eigenfunction of s.Values[j] as one plot, in a chosen view.
func ModeView(s *metro.Spectrum, j int, v View) *Figure {
	if failed := checkMode(s, j); failed != nil {
		return failed
	}
	m := namedMode(s, j)
	phi, psi := s.Mode(j), s.Weighted(j)
	if failed := m.turn(s, j, v.Turn, phi, psi); failed != nil {
		return failed
	}
	name := m.name
	m.setValues(phi, psi)

	fixed, cell := 2, 0
	var failed *Figure
	switch cube := len(m.shape) == 3; {
	case cube && v.Axis == "":
		fixed = m.liveliestAxis()
		cell = m.peakCell(fixed)
	case cube:
		if fixed, failed = m.checkSlices(v.Axis, v.Cell); failed != nil {
			return failed
		}
		cell = v.Cell
	case v.Axis != "":
		return New().failf("the view has the Axis %q, but only a grid of three axes has slices; leave it empty", v.Axis)
	}

	var f *Figure
	switch v.Show {
	case Eigenfunction:
		if m.name != name { // a spike, for which Mode would draw √π·φ
			typical, _, _ := sizes(phi, psi)
			m.name, m.values, m.limit, m.clipped = name, phi, min(2*typical, math.MaxFloat64), true
		}
		f = m.cut(fixed, cell)
	case Weighted:
		e := extentOf(psi)
		m.name, m.values, m.limit, m.clipped = "√π·"+name, psi, max(-e.lo, e.hi), false
		f = m.cut(fixed, cell)
	case NodalDomains:
		domains, n := nodalDomains(s.Chain, signed(s.Chain, phi))
		f = m.drawDomains(domains, fixed, cell)
		m.name, m.clipped = count(n, "nodal domain")+" of "+name, false
	case NodalLine:
		var density string
		f, density = m.drawNodes(s.Chain, signed(s.Chain, phi), fixed, cell)
		m.name, m.clipped = density+" and the zeros of "+name, false
	default:
		return New().failf("the view shows the aspect %d; choose fig.Eigenfunction, Weighted, NodalDomains or NodalLine", v.Show)
	}
	if len(m.shape) == 3 {
		return f.Title(m.title() + ", " + f.plot.Title.Text)
	}
	return f.Title(m.title())
}

// flat reports whether the mode is drawn as a heat map.
func (m *mode) flat() bool { return len(m.shape) == 2 || len(m.shape) == 3 }

// cut draws the mode, on a cube in the given plane.
func (m *mode) cut(fixed, cell int) *Figure {
	if m.flat() {
		return m.plane(fixed, cell)
	}
	return m.figure()
}

// turn mixes the other copies of eigenvalue j into phi and psi, and into the name. If it cannot, it
// returns a figure that carries the error.
func (m *mode) turn(s *metro.Spectrum, j int, angles, phi, psi []float64) *Figure {
	first, copies := s.Multiplicity(j)
	if len(angles) >= copies {
		return New().failf("the view has %s to Turn by, but λ%d has multiplicity %s; give at most %d", count(len(angles), "angle"), j, multiplicity(s, j), copies-1)
	}
	for i, angle := range angles {
		other := first + i
		if other >= j {
			other++
		}
		switch {
		case !finite(angle):
			return New().failf("cannot Turn by %g; give an angle in degrees", angle)
		case angle == 0:
			continue
		case other >= len(s.Values):
			return New().failf("cannot Turn towards mode %d, since the spectrum ends at %d; ask Eigen for %d", other, len(s.Values)-1, first+copies-1)
		}
		sin, cos := math.Sincos(angle * math.Pi / 180)
		mix := func(into, with []float64) {
			for state := range into {
				into[state] = cos*into[state] + sin*with[state]
			}
		}
		mix(phi, s.Mode(other))
		mix(psi, s.Weighted(other))
		m.name += fmt.Sprintf(" turned %s° to φ%s", number(angle), script(other, subscripts))
	}
	return nil
}
