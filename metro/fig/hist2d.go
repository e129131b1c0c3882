package fig

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro"
)

// The most cells along an axis: by default, and for Bins.
const usualPlaneBins, maxPlaneBins = 64, 1000

// Hist2D draws the joint histogram of two coordinates of a run, scaled as a probability density.
// They are the first two unless given. [Figure.Against] adds the target's contours.
// The cells are chosen as the bars of [Hist] are. If an axis is logarithmic, so are the colours.
func Hist2D(run *metro.Run, coordinates ...int) *Figure {
	if failed := checkCoordinates("Hist2D", run, coordinates); failed != nil {
		return failed
	}
	switch {
	case run.Dim() < 2:
		return New().failf("Hist2D got a run with one coordinate; draw it with Hist")
	case len(coordinates) == 0:
		coordinates = []int{0, 1}
	case len(coordinates) != 2 || coordinates[0] == coordinates[1]:
		return New().failf("Hist2D got the coordinates %v; give two different ones, or none", coordinates)
	}
	p := &planeHistogram{run: run, coordinates: [2]int(coordinates)}
	for a, i := range coordinates {
		p.axes[a] = newVariable(pooled(run, i))
	}
	p.cells = &field{x: p.axes[0].window().shown, y: p.axes[1].window().shown}
	f := New().addField(p.cells).XLabel(run.Name(coordinates[0])).YLabel(run.Name(coordinates[1]))
	f.width, f.height, f.hist = 520, 420, &histogram{plane: p}
	return f.rebin()
}

type planeHistogram struct {
	run         *metro.Run
	coordinates [2]int
	axes        [2]*variable
	cells       *field
}

// rebinPlane is [Figure.rebin] for a joint histogram.
func (f *Figure) rebinPlane() *Figure {
	p, g := f.hist.plane, f.cells
	if !f.canBin(p.axes[0], f.x, "X") || !f.canBin(p.axes[1], f.y, "Y") {
		return f
	}
	across, up := p.axes[0].divide(f.x, f.hist.asked, usualPlaneBins), p.axes[1].divide(f.y, f.hist.asked, usualPlaneBins)
	g.nx, g.ny, g.values = across.len(), up.len(), make([]float64, across.len()*up.len())
	g.x, g.y, g.edges = across.shown, up.shown, [2][]float64{across.edges, up.edges}
	total := len(p.axes[0].values)
	leftX, leftY := leftOut{total: total}, leftOut{total: total}
	for n, x := range p.axes[0].values {
		y := p.axes[1].values[n]
		i, j := across.find(x), up.find(y)
		if i < 0 {
			leftX.add(f.x.log && x <= 0, f.x.limits != nil)
		}
		if j < 0 {
			leftY.add(f.y.log && y <= 0, f.y.limits != nil)
		}
		if i >= 0 && j >= 0 {
			g.values[j*g.nx+i]++
		}
	}
	for cell, n := range g.values {
		if g.values[cell] = up.density(cell/g.nx, across.density(cell%g.nx, n, total), 1); n > 0 && !(g.values[cell] > 0 && finite(g.values[cell])) {
			return f.failf("the draws, x %v and y %v, have a density beyond the range of a float64; rescale them", g.x, g.y)
		}
	}
	log, top := f.x.log || f.y.log, firstPeak(g.values)
	f.bar.fitDensity(g.values, log)
	// The two coordinates need not be in the same unit, so only a nearly square view keeps equal scales.
	wide, high := cmp.Or(f.x.limits, &g.x), cmp.Or(f.y.limits, &g.y)
	ratio := (high.hi - high.lo) / (wide.hi - wide.lo)
	f.equal = f.equalAsked || f.equal && !log && ratio >= 0.5 && ratio <= 2
	f.x.note, f.y.note = leftX.String(), leftY.String()
	f.about[0] = fmt.Sprintf("joint histogram of %s in %d×%d bins, highest at (%s, %s)", count(total, "draw"), g.nx, g.ny,
		number(across.centre(top%g.nx)), number(up.centre(top/g.nx)))
	f.y.forget(&f.plot.Y)
	f.refitX()
	return f
}

// fitDensity makes the colours run from white, like the page where there are no draws, to the blue of a
// histogram's bars. Logarithmic cells differ in area by decades, and so do their densities.
func (s *colorScale) fitDensity(values []float64, log bool) {
	e := extentOf(values)
	if s.least, s.most = e.lo, e.hi; s.limited {
		return
	}
	s.lo, s.hi, s.log, s.ramp = 0, cmp.Or(e.hi, 1), log && e.hi > 0, new(ramp)
	if s.log { // a decade below the least density, so that no draw is white
		s.lo = max(e.positive/10, math.SmallestNonzeroFloat64)
		s.least = s.lo
	}
	for i := range s.ramp {
		s.ramp[i] = diverging()[(len(s.ramp)-1-i)/2]
	}
	s.ramp[0].R, s.ramp[0].G, s.ramp[0].B = 0xff, 0xff, 0xff
}

// againstPlane adds the contours of the target's marginal that hold 50%, 90% and 99% of its mass.
func (f *Figure) againstPlane(t metro.Target) *Figure {
	p := f.hist.plane
	if p.run.Dim() != t.Dim() {
		return f.failf("Against got a %d-D target for %d-D draws; give the target that was sampled", t.Dim(), p.run.Dim())
	}
	windows := make([]window, t.Dim())
	for i := range windows {
		windows[i] = newVariable(pooled(p.run, i)).window()
	}
	marginals, masses, err := integrate(t, windows)
	if err != nil {
		return f.failf("Against: %w", err)
	}
	// Cells are coarse away from the draws, so a well that the run missed is worth a second look.
	widest := 1.0
	for i, w := range windows {
		x, _ := marginals[i].curve(w.shown, false)
		wider := extentOf(append(x, w.shown.lo, w.shown.hi))
		widest, windows[i].shown = max(widest, (wider.hi-wider.lo)/(w.shown.hi-w.shown.lo)), wider
	}
	f.equal = f.equal && (widest < 1.5 || f.equalAsked)
	if widest >= 1.5 && widest < 12 {
		if finer, finerMasses, err := integrate(t, windows); err == nil {
			marginals, masses = finer, finerMasses
		}
	}
	r := newRelief(marginals, masses, p.coordinates[0], p.coordinates[1])
	for _, share := range []float64{0.5, 0.9, 0.99} {
		s := &series{name: fmt.Sprintf("target %.0f%%", 100*share)}
		if s.x, s.y = r.contour(r.level(share)); len(s.x) == 0 { // the density is flat
			continue
		}
		x, y, _ := s.extents()
		s.about = fmt.Sprintf("the contour around %.0f%% of the target, x %v, y %v", 100*share, x, y)
		f.add(s)
	}
	if len(f.series) == 0 {
		return f.Title(strings.TrimPrefix(f.plot.Title.Text+"; the target is flat and has no contours", "; "))
	}
	f.width += 110 // for the legend
	return f
}

// A relief is the marginal law of two coordinates, on cells of varying size.
type relief struct {
	x, y          *marginal
	mass, density []float64 // cell (i, j) is at j*len(x.mass) + i
}

func newRelief(marginals []marginal, masses []float64, across, up int) *relief {
	r := &relief{x: &marginals[across], y: &marginals[up]}
	nx := len(r.x.mass)
	r.mass = make([]float64, nx*len(r.y.mass))
	index := make([]int, len(marginals))
	for cell, mass := range masses {
		for a := range index {
			index[a], cell = cell%len(marginals[a].mass), cell/len(marginals[a].mass)
		}
		r.mass[index[up]*nx+index[across]] += mass
	}
	for cell, mass := range r.mass {
		r.density = append(r.density, mass/r.x.width(cell%nx)/r.y.width(cell/nx))
	}
	return r
}

// level returns the density above which lies the given share of the mass. It is lowered a little, so
// that a contour passes round a plateau and not through its rounding errors.
func (r *relief) level(share float64) (density float64) {
	order := make([]int, len(r.mass))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(r.density[b], r.density[a]) })
	for _, cell := range order {
		if density, share = r.density[cell], share-r.mass[cell]; share <= 0 {
			break
		}
	}
	return density * (1 - 1e-9)
}

// contour returns a level line by marching squares, as segments with NaN between them.
func (r *relief) contour(level float64) (x, y []float64) {
	nx := len(r.x.mass)
	corners := [...]struct{ i, j int }{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
	for j := range len(r.y.mass) - 1 {
		for i := range nx - 1 {
			for side, a := range corners[:4] {
				b := corners[side+1]
				from, to := r.density[(j+a.j)*nx+i+a.i], r.density[(j+b.j)*nx+i+b.i]
				if (from > level) == (to > level) {
					continue
				}
				t := (level - from) / (to - from)
				x = append(x, extent{lo: r.x.centre(i + a.i), hi: r.x.centre(i + b.i)}.at(t))
				y = append(y, extent{lo: r.y.centre(j + a.j), hi: r.y.centre(j + b.j)}.at(t))
				if len(x)%3 == 2 { // a square is crossed an even number of times
					x, y = append(x, math.NaN()), append(y, math.NaN())
				}
			}
		}
	}
	return x, y
}
