package fig

import (
	"fmt"
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// Mode draws the eigenfunction φ of s.Values[j], with the eigenvalue in the title: a curve on a
// line, a heat map on a square, and on a cube the three slices through the cell where √π·|φ| is
// largest. On any other chain it is drawn against the number of the state.
//
// Where π is tiny φ can be huge. The scale then fits the size of φ where φ²π has its mass, and the
// title says "clipped". If φ spans orders of magnitude even there, √π·φ is drawn in its place.
func Mode(s *metro.Spectrum, j int) *Figure {
	m, failed := newMode(s, j)
	if failed != nil {
		return failed
	}
	if len(m.shape) != 3 {
		return m.figure()
	}
	return Panels(m.slice(2), m.slice(1), m.slice(0)).Title(m.title())
}

// Modes draws a panel for each eigenfunction in s but the constant one, as [Mode] does. On a cube
// each panel is the one of the three slices in which the mode varies most. It stops at 24 panels,
// and then says so.
func Modes(s *metro.Spectrum) *Figure {
	const most = 24
	if failed := checkMode(s, 1); failed != nil {
		return failed
	}
	var panels []*Figure
	for j := 1; j < len(s.Values) && j <= most; j++ {
		m, _ := newMode(s, j) // it exists
		panels = append(panels, m.figure())
	}
	if len(panels) == 1 {
		return panels[0]
	}
	f := Panels(panels...)
	if all := len(s.Values) - 1; all > most {
		f.Title(fmt.Sprintf("The first %d of %d modes", most, all))
	}
	return f
}

// A mode is an eigenfunction made ready to draw.
type mode struct {
	name, eigenvalue string
	values           []float64
	limit            float64 // the scale ends at ±limit
	clipped          bool    // some values lie beyond it
	peak             int     // the state where √π·|φ| is largest

	shape  []int // nil if the chain is not a grid
	lo, hi []float64
}

// newMode returns mode j, or else a figure that carries the error.
func newMode(s *metro.Spectrum, j int) (*mode, *Figure) {
	if failed := checkMode(s, j); failed != nil {
		return nil, failed
	}
	m := namedMode(s, j)
	m.setValues(s.Mode(j), s.Weighted(j))
	return m, nil
}

// checkMode returns a figure that carries an error, unless s has a mode j.
func checkMode(s *metro.Spectrum, j int) *Figure {
	switch {
	case s == nil || s.Chain == nil:
		return New().failf("the spectrum is nil or empty; compute one with Eigen")
	case j < 0:
		return New().failf("there is no mode %d; choose from 0 to %d", j, len(s.Values)-1)
	case j >= len(s.Values):
		return New().failf("the spectrum has modes 0 to %d and no mode %d; ask Eigen for more", len(s.Values)-1, j)
	}
	return nil
}

// namedMode returns mode j without its values.
func namedMode(s *metro.Spectrum, j int) *mode {
	index := typeset.Subscript(j)
	m := &mode{name: "φ" + index, eigenvalue: "λ" + index + " = " + typeset.FromLog(s.Values[j], s.LogValues[j]), shape: s.Chain.Shape()}
	m.lo, m.hi = s.Chain.Box()
	return m
}

// setValues chooses between φ and ψ = √π·φ, and the scale.
func (m *mode) setValues(phi, psi []float64) {
	const (
		// These are empirical choices. See magnitudes for the typical size.
		leeway   = 3   // show all of φ if that widens the scale by no more than this factor
		headroom = 6   // a clipped scale ends within this many typical sizes, so that the inner humps show
		spike    = 100 // φ is a spike if its scale is this many times its typical size
	)
	tallest := 0.0
	for i, v := range psi {
		// The margin keeps rounding from choosing between symmetric peaks.
		if math.Abs(v) > tallest*(1+1e-6) {
			m.peak, tallest = i, math.Abs(v)
		}
	}
	typical, bulk, largest := magnitudes(phi, psi)
	switch {
	case !(bulk/spike <= typical) || !scale.Finite(bulk):
		m.setWeighted(m.name, psi)
	case largest/leeway > bulk:
		m.values, m.limit, m.clipped = phi, min(bulk, headroom*typical), true
	default:
		m.values, m.limit = phi, largest
	}
}

// setWeighted chooses ψ = √π·φ, on a scale that covers all of it. name is that of φ.
func (m *mode) setWeighted(name string, psi []float64) {
	e := scale.ExtentOf(psi)
	m.name, m.values, m.limit, m.clipped = "√π·"+name, psi, max(-e.Lo, e.Hi), false
}

// magnitudes returns the 25% and 99% points of |φ| under the weights ψ², rounded up by at most an
// eighth, and the largest |φ|.
func magnitudes(phi, psi []float64) (typical, bulk, largest float64) {
	// Positive floats are ordered as their bits are, so the leading bits make logarithmic bins.
	const shift = 49 // keeps the exponent and 3 of the 52 bits of fraction
	weights, total := make([]float64, 1<<(63-shift)), 0.0
	for i, v := range phi {
		if v = math.Abs(v); !math.IsNaN(v) {
			weights[math.Float64bits(v)>>shift] += psi[i] * psi[i]
			total += psi[i] * psi[i]
			largest = max(largest, v)
		}
	}
	point := func(fraction float64) float64 {
		sum := 0.0
		for bin, w := range weights {
			if sum += w; sum >= fraction*total && bin+1 < int(math.Float64bits(math.Inf(1))>>shift) {
				return min(math.Float64frombits(uint64(bin+1)<<shift), largest)
			}
		}
		return largest
	}
	return point(0.25), point(0.99), largest
}

func (m *mode) title() string {
	if m.clipped {
		return m.name + " (clipped), " + m.eigenvalue
	}
	return m.name + ", " + m.eigenvalue
}

// figure draws the mode as a single plot.
func (m *mode) figure() *Figure {
	var f *Figure
	switch len(m.shape) {
	case 1:
		x := make([]float64, len(m.values))
		for i := range x {
			x[i] = scale.Lerp(m.lo[0], m.hi[0], (float64(i)+0.5)/float64(len(x)))
		}
		f = m.curve(lineMark, x).XLabel("x").XLim(m.lo[0], m.hi[0])
	case 2:
		f = m.plane(2, 0)
	case 3:
		f = m.slice(m.mostVariedAxis())
		return f.Title(m.title() + ", " + f.plot.Title.Text)
	default:
		f = m.curve(pointMark, nil).XLabel("state")
	}
	return f.Title(m.title())
}

func (m *mode) curve(with mark, x []float64) *Figure {
	f := New().points("Mode", with, x, m.values)
	f.y.cover(&f.plot.Y, scale.Extent{Lo: 0, Hi: 0, Positive: math.Inf(1)})
	if e := scale.ExtentOf(m.values); m.clipped {
		const room = 1.25 // the axis ends a little beyond the limit, so that a hump which reaches it shows whole
		lo, hi := scale.Pad(max(min(e.Lo, 0), -room*m.limit), min(max(e.Hi, 0), room*m.limit), e.Lo > -m.limit, e.Hi < m.limit)
		f.YLim(lo, hi)
	}
	return f
}

// stride returns the difference between the numbers of neighbouring states along an axis.
func (m *mode) stride(axis int) int {
	stride := 1
	for _, n := range m.shape[axis+1:] {
		stride *= n
	}
	return stride
}

var axisNames = [...]string{"x", "y", "z"}

// section returns the cells of a square, or those of a cube whose index along the axis fixed is
// cell, with the two axes that they span.
func (m *mode) section(values []float64, fixed, cell int) (g field.Field, across, up int) {
	free, first := slices.Delete([]int{0, 1, 2}, fixed, fixed+1), 0
	if len(m.shape) == 3 {
		first = cell * m.stride(fixed)
	}
	across, up = free[0], free[1]
	g = field.Field{
		NX: m.shape[across], NY: m.shape[up],
		X: scale.ExtentOf([]float64{m.lo[across], m.hi[across]}), Y: scale.ExtentOf([]float64{m.lo[up], m.hi[up]}),
	}
	g.Values = make([]float64, g.NX*g.NY)
	right, above := m.stride(across), m.stride(up)
	for i := range g.NX {
		for j := range g.NY {
			g.Values[j*g.NX+i] = values[first+i*right+j*above]
		}
	}
	return g, across, up
}

// drawSection draws a section. On a cube its title says where that is.
func (m *mode) drawSection(values []float64, fixed, cell int) *Figure {
	g, across, up := m.section(values, fixed, cell)
	f := New().addField(g).XLabel(axisNames[across]).YLabel(axisNames[up])
	if len(m.shape) == 3 {
		at := scale.Lerp(m.lo[fixed], m.hi[fixed], (float64(cell)+0.5)/float64(m.shape[fixed]))
		f.Title(axisNames[fixed] + " = " + typeset.Number(at))
	}
	return f
}

// plane draws a section of the mode.
func (m *mode) plane(fixed, cell int) *Figure {
	f := m.drawSection(m.values, fixed, cell)
	f.bar.Centre(m.limit)
	return f
}

// slice draws the plane through the peak on which one coordinate of a cube is fixed.
func (m *mode) slice(fixed int) *Figure { return m.plane(fixed, m.peakCell(fixed)) }

func (m *mode) peakCell(axis int) int { return m.peak / m.stride(axis) % m.shape[axis] }

// mostVariedAxis returns the axis across which the slice through the peak spans most of the colour scale.
func (m *mode) mostVariedAxis() int {
	best, widest := 2, 0.0
	for fixed := 2; fixed >= 0; fixed-- {
		bar := m.slice(fixed).bar
		if width := bar.Position(bar.Most) - bar.Position(bar.Least); width > widest*1.01 { // rounding must not choose between symmetric axes
			best, widest = fixed, width
		}
	}
	return best
}
