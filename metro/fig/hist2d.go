package fig

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro"
)

const maxPlaneBins = 1000

// Hist2D draws the joint histogram of two coordinates of a run, scaled as a probability density.
// They are the first two unless given. [Figure.Against] adds the target's contours.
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
	p := &planeHistogram{run: run, cells: new(field)}
	var bins [2]int
	for a, i := range coordinates {
		p.axes[a], bins[a] = axisHistogram(run, i)
	}
	outside := p.bin(bins[0], bins[1])

	f := New().addField(p.cells).XLabel(run.Name(coordinates[0])).YLabel(run.Name(coordinates[1]))
	*f.bar, f.about[0], f.hist = *p.colors(), p.String(), &histogram{plane: p}
	if ratio := (p.cells.y.hi - p.cells.y.lo) / (p.cells.x.hi - p.cells.x.lo); ratio < 0.5 || ratio > 2 {
		f.equal = false // the two coordinates need not be in the same unit
	}
	f.width, f.height = 520, 420
	if outside > 0 {
		f.Title(fmt.Sprintf("%s%% in the tails, not shown", number(roundTo(100*float64(outside)/float64(len(p.axes[0].values)), 2))))
	}
	return f
}

// axisHistogram chooses the range of one coordinate, and the number of cells along it.
func axisHistogram(run *metro.Run, i int) (*histogram, int) {
	h := &histogram{values: pooled(run, i), coordinate: i}
	return h, h.chooseBins(64)
}

type planeHistogram struct {
	run   *metro.Run
	axes  [2]*histogram
	cells *field
}

// bin fills nx by ny cells, and returns the number of draws that lie outside them.
func (p *planeHistogram) bin(nx, ny int) (outside int) {
	g := p.cells
	g.nx, g.ny, g.values = nx, ny, make([]float64, nx*ny)
	g.x, g.y = extentOf([]float64{p.axes[0].shown.lo, p.axes[0].shown.hi}), extentOf([]float64{p.axes[1].shown.lo, p.axes[1].shown.hi})
	each := float64(nx) / (g.x.hi - g.x.lo) * float64(ny) / (g.y.hi - g.y.lo) / float64(len(p.axes[0].values))
	for n, x := range p.axes[0].values {
		u, v := linearScale{}.Normalize(g.x.lo, g.x.hi, x), linearScale{}.Normalize(g.y.lo, g.y.hi, p.axes[1].values[n])
		if !(u >= 0 && u <= 1 && v >= 0 && v <= 1) {
			outside++
			continue
		}
		g.values[min(int(v*float64(ny)), ny-1)*nx+min(int(u*float64(nx)), nx-1)] += each
	}
	return outside
}

// colors run from white, like the page where there are no draws, to the blue of a histogram's bars.
func (p *planeHistogram) colors() *colorScale {
	s := newColorScale(p.cells.values)
	s.lo, s.ramp = 0, new(ramp)
	for i := range s.ramp {
		s.ramp[i] = diverging()[(len(s.ramp)-1-i)/2]
	}
	s.ramp[0].R, s.ramp[0].G, s.ramp[0].B = 0xff, 0xff, 0xff
	return s
}

func (p *planeHistogram) String() string {
	g := p.cells
	top := slices.Index(g.values, slices.Max(g.values))
	return fmt.Sprintf("joint histogram of %s in %d×%d bins, highest at (%s, %s)", count(len(p.axes[0].values), "draw"), g.nx, g.ny,
		number(g.x.at((float64(top%g.nx)+0.5)/float64(g.nx))), number(g.y.at((float64(top/g.nx)+0.5)/float64(g.ny))))
}

// againstPlane adds the contours of the target's marginal that hold 50%, 90% and 99% of its mass.
func (f *Figure) againstPlane(t metro.Target) *Figure {
	p := f.hist.plane
	if p.run.Dim() != t.Dim() {
		return f.failf("Against got a %d-D target for %d-D draws; give the target that was sampled", t.Dim(), p.run.Dim())
	}
	shown := make([]extent, t.Dim())
	for i := range shown {
		h, _ := axisHistogram(p.run, i)
		shown[i] = h.shown
	}
	marginals, masses, err := integrate(t, shown)
	if err != nil {
		return f.failf("Against: %w", err)
	}
	// Cells are coarse away from the draws, so a well that the run missed is worth a second look.
	widest := 1.0
	for i := range shown {
		x, _ := marginals[i].curve(shown[i])
		wider := extentOf(append(x, shown[i].lo, shown[i].hi))
		widest, shown[i] = max(widest, (wider.hi-wider.lo)/(shown[i].hi-shown[i].lo)), wider
	}
	f.equal = f.equal && widest < 1.5
	if widest >= 1.5 && widest < 12 {
		if finer, finerMasses, err := integrate(t, shown); err == nil {
			marginals, masses = finer, finerMasses
		}
	}
	r := newRelief(marginals, masses, p.axes[0].coordinate, p.axes[1].coordinate)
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
