package fig

import (
	"math"

	"gonum.org/v1/plot"

	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
)

// A Look zooms a plot, or turns a surface. The zero value leaves it as it is.
//
// A range that sticks out of its axis is moved back in, and one that is zero, empty, not finite or outside leaves
// the axis whole. It is widened if it has too few digits, or would make a sliver of a plot of equal aspect.
type Look struct {
	X, Y               [2]float64 // the ends of the ranges to show, in either order
	Turned             bool       // whether the angles count
	Azimuth, Elevation float64    // in degrees, as for [Figure.ViewFrom]
}

// setLook gives a snapshot of a plot its look.
func (f *Figure) setLook(look Look) {
	f.look = look
	if f.camera != nil && look.Turned && scale.Finite(look.Azimuth) && scale.Finite(look.Elevation) {
		f.camera = raster.NewCamera(math.Mod(look.Azimuth, 360), min(max(look.Elevation, 0), 90))
		f.camera.Steady = true
	}
}

// zoom narrows the resolved axes of p to the figure's look.
func (f *Figure) zoom(p *plot.Plot) {
	x, y := newWindow(&p.X), newWindow(&p.Y)
	if !f.x.hidden {
		x.narrow(f.look.X)
	}
	y.narrow(f.look.Y)
	if f.equal && (x.narrowed || y.narrowed) {
		const longest = 8 // times the shorter side, as for a heat map
		x.widen(y.width() / longest)
		y.widen(x.width() / longest)
	}
	x.apply()
	y.apply()
}

// A window is the part of an axis that is shown. On a logarithmic axis its lengths are in decades.
type window struct {
	axis     *plot.Axis
	log      bool
	lo, hi   float64
	narrowed bool
}

func newWindow(a *plot.Axis) window {
	return window{axis: a, log: isLog(a.Scale), lo: a.Min, hi: a.Max}
}

// place returns the position of v along the axis.
func (w *window) place(v float64) float64 {
	if w.log {
		return scale.Log10(v)
	}
	return v
}

func (w *window) width() float64 { return w.place(w.hi) - w.place(w.lo) }

// narrow makes the window a range that overlaps it, moved so as not to stick out.
func (w *window) narrow(to [2]float64) {
	lo, hi := max(min(to[0], to[1]), w.lo), min(max(to[0], to[1]), w.hi)
	if !scale.Finite(to[0]) || !scale.Finite(to[1]) || !(lo < hi) || w.log && w.lo <= 0 {
		return
	}
	// A narrower range would need labels of more than about ten digits.
	const finest = 1e-9
	least := finest * max(math.Abs(w.place(w.lo)), math.Abs(w.place(w.hi)))
	if w.log {
		least = max(least, finest)
	}
	w.lo, w.hi, w.narrowed = lo, hi, true
	w.widen(math.Abs(w.place(to[1]) - w.place(to[0])))
	w.widen(least)
}

// widen opens the window about its centre to a width, as far as the axis allows.
func (w *window) widen(width float64) {
	if !(w.width() < width) {
		return
	}
	start, end := w.place(w.axis.Min), w.place(w.axis.Max)
	lo := max(min(w.place(w.lo)/2+w.place(w.hi)/2-width/2, end-width), start)
	hi := lo + width
	if w.log {
		lo, hi = math.Pow(10, lo), math.Pow(10, hi)
	}
	w.lo, w.hi = max(min(lo, w.lo), w.axis.Min), min(max(hi, w.hi), w.axis.Max)
}

func (w *window) apply() { w.axis.Min, w.axis.Max = w.lo, w.hi }
