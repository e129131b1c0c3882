package fig

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// Mode draws the eigenfunction φ of s.Values[j], with the eigenvalue in the title: a curve on a
// line, a heat map on a square, and on a cube the three slices through the cell where √π·|φ| is
// largest. On more axes it is the one slice through that cell in which φ varies most; [ModeView] draws
// others. On a chain that is not a grid it is drawn against the number of the state: see [ModeAgainst].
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
	p := m.peakPlanes()
	return Panels(m.plane(p[0]), m.plane(p[1]), m.plane(p[2])).Title(m.title())
}

// Modes draws a panel for each eigenfunction in s but the constant one, as [Mode] does. On three axes
// or more each panel is the slice in which the mode varies most. It stops at 24 panels, and then says so.
//
// Modes(s, first, last) draws those from first to last, both included, and at most 48. Small maps
// then leave out their ticks.
func Modes(s *metro.Spectrum, firstAndLast ...int) *Figure {
	const most = 24
	if failed := checkMode(s, 0); failed != nil {
		return failed
	}
	all := len(s.Values) - 1
	first, last := 1, min(max(all, 1), most)
	switch len(firstAndLast) {
	case 0:
	case 2:
		first, last = firstAndLast[0], firstAndLast[1]
	default:
		return New().failf("Modes got the range %v; give the first and the last mode, as in Modes(s, 7, 15), or neither", firstAndLast)
	}
	switch failed := cmp.Or(checkMode(s, first), checkMode(s, last)); {
	case failed != nil:
		return failed
	case first > last:
		return New().failf("Modes got the range %d to %d; give the smaller first", first, last)
	case last-first >= maxPanels:
		return New().failf("cannot draw the %d modes from %d to %d; give at most %d", last-first+1, first, last, maxPanels)
	}
	var panels []*Figure
	for j := first; j <= last; j++ {
		m, failed := newMode(s, j)
		if failed != nil {
			return failed
		}
		panels = append(panels, m.figure())
	}
	f := onePanelOrMore(panels)
	for _, p := range f.panels {
		p.inGallery = p.cells != nil && len(firstAndLast) > 0
	}
	if len(firstAndLast) == 0 && all > most {
		f.Title(fmt.Sprintf("The first %d of %d modes", most, all))
	}
	return f
}

// A mode is an eigenfunction made ready to draw.
type mode struct {
	grid
	name, eigenvalue string
	values           []float64
	limit            float64 // the scale ends at ±limit
	clipped          bool    // some values lie beyond it
	peak             int     // the state where √π·|φ| is largest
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
	case math.IsNaN(s.LogValues[j]):
		return New().failf("mode %d was not computed, since BranchAt finds only the last of its spectrum; draw mode %d, or use Eigen", j, len(s.Values)-1)
	}
	return nil
}

// namedMode returns mode j without its values.
func namedMode(s *metro.Spectrum, j int) *mode {
	index := typeset.Subscript(j)
	return &mode{name: "φ" + index, eigenvalue: "λ" + index + " = " + typeset.FromLog(s.Values[j], s.LogValues[j]), grid: gridOf(s.Chain)}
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
func (m *mode) figure() *Figure { return m.entitle(m.drawValues(m.bestPlane())) }

// isHeatMap reports whether the mode is drawn as a heat map.
func (m *mode) isHeatMap() bool { return len(m.shape) >= 2 }

// bestPlane returns the plane that shows a heat map of the mode best.
func (m *mode) bestPlane() Plane {
	if !m.isHeatMap() {
		return Plane{}
	}
	if len(m.shape) != 3 {
		return m.mostVariedPlane(m.values, m.limit, m.peak, -1)
	}
	planes := m.peakPlanes() // so few that each can be searched whole
	best, widest := planes[0], 0.0
	for _, p := range planes {
		bar := m.plane(p).bar
		if width := bar.Position(bar.Most) - bar.Position(bar.Least); width > widest*1.01 { // rounding must not choose between symmetric axes
			best, widest = p, width
		}
	}
	return best
}

// peakPlanes returns the three planes of a cube that pass through the peak.
func (m *mode) peakPlanes() [3]Plane {
	through := m.cellsOf(m.peak)
	return [...]Plane{{0, 1, through}, {0, 2, through}, {1, 2, through}}
}

// entitle puts the mode's title before that of f, which says where a slice is.
func (m *mode) entitle(f *Figure) *Figure {
	switch place := f.plot.Title.Text; {
	case place == "":
		return f.Title(m.title())
	case len(m.shape) == 3:
		return f.Title(m.title() + ", " + place)
	default:
		return f.Title(m.title() + "\n" + place)
	}
}

// drawValues draws the mode, on the given plane if it is a heat map.
func (m *mode) drawValues(p Plane) *Figure {
	if m.isHeatMap() {
		return m.plane(p)
	}
	return m.curve()
}

// symbol returns the name without any turn, as in "√π·φ₁".
func (m *mode) symbol() string {
	symbol, _, _ := strings.Cut(m.name, " ")
	return symbol
}

func (m *mode) curve() *Figure {
	return m.fitVertical(m.drawGraph(m.symbol(), m.values, m.centres))
}

// fitVertical makes the vertical axis of a graph of the mode show 0, and end near the limit.
func (m *mode) fitVertical(f *Figure) *Figure {
	f.y.cover(&f.plot.Y, scale.Extent{Lo: 0, Hi: 0, Positive: math.Inf(1)})
	if e := scale.ExtentOf(m.values); m.clipped {
		const room = 1.25 // the axis ends a little beyond the limit, so that a hump which reaches it shows whole
		lo, hi := scale.Pad(max(min(e.Lo, 0), -room*m.limit), min(max(e.Hi, 0), room*m.limit), e.Lo > -m.limit, e.Hi < m.limit)
		f.YLim(lo, hi)
	}
	return f
}

// plane draws a section of the mode.
func (m *mode) plane(p Plane) *Figure {
	f := m.drawWithin(m.values, p)
	f.bar.Centre(m.limit)
	return f
}

// drawWithin draws a section whose contours do not cross the walls, even of a periodic grid.
func (m *mode) drawWithin(values []float64, p Plane) *Figure {
	f := m.drawSection(m.symbol(), values, p)
	if f.cells != nil {
		f.cells.Periodic = [2]bool{}
	}
	return f
}
