package lab

import (
	"fmt"
	"image/color"
	"math"

	"metrolab/metro/fig"
)

// crossedColor stands out on both ends of the colour scale of a mode.
var crossedColor = color.NRGBA{R: 255, G: 190, A: 255}

// drawWalkers draws a sample of the law over a mode. On a slice it draws all the walkers, wherever they are
// along the other axes.
func (e *explorer) drawWalkers(c *Controls) *fig.Figure {
	j := e.askMode(c)
	frame, start := askFrame(c), e.askStart(c)
	view := fig.View{Plane: e.askPlaneNear(c, start)}
	s, turn := e.askTurn(c, j)
	view.Turn = turn

	mode := fig.ModeView(s, j, view)
	phi, err := fig.View{Show: fig.NodalDomains, Turn: turn}.Mode(s, j)
	if err != nil {
		return mode // it carries the same error
	}
	side, outcome := 1.0, "have crossed the nodal line"
	if phi[start] < 0 {
		side = -1
	} else if !(phi[start] > 0) {
		outcome = "are where φ < 0; it has no sign at the start"
	}
	across := func(state int) bool { return side*phi[state] < 0 }
	cloud, share := sampleCloud(shapeOf(e.chain), e.law(start, frame).Values, across, frame)

	place := e.placeOn(mode, view.Plane)
	dots := func(crossed bool, with color.Color) {
		var xs, ys []float64
		for _, w := range cloud {
			if x, y := place(w); w.crossed == crossed {
				xs, ys = append(xs, x), append(ys, y)
			}
		}
		if xs != nil {
			mode.Overlay(xs, ys).Color(with)
		}
	}
	if e.chain.Dim() < 2 {
		dots(false, color.Black)
	} else {
		dots(false, color.White) // on a map the dots have dark rims
	}
	dots(true, crossedColor)
	walkers := "Walkers"
	if view.Plane != nil {
		walkers += ", projected on the slice,"
	}
	percent := math.Round(share*1e6) / 1e4 // well above the error of the law
	return e.besideLadder(mode, j).Title(fmt.Sprintf("%s at %s: %.3g%% %s", walkers, e.moment(frame), percent, outcome))
}

// placeOn returns the function that gives the point of a walker on the figure of a mode.
func (e *explorer) placeOn(mode *fig.Figure, plane *fig.Plane) func(walker) (x, y float64) {
	shape := shapeOf(e.chain)
	lo, hi := e.chain.Box()
	if e.chain.Dim() == 0 { // states are drawn at their numbers
		mode.XLim(-0.5, float64(shape[0])-0.5)
	}
	along := func(w walker, axis int) float64 {
		if e.chain.Dim() == 0 { // with a gap between one state's walkers and the next's
			state, within := math.Modf(w.cells[axis])
			return state + (within-0.5)/2
		}
		return lo[axis] + (hi[axis]-lo[axis])*w.cells[axis]/float64(shape[axis])
	}
	if len(shape) == 1 {
		// The walkers of a line fill a band across the middle, whose place only the layout knows.
		var span fig.Span
		if screen, err := mode.Screen(nil); err == nil { // the figure reports an error when it is shown
			span = screen.Regions[0].Y
		}
		return func(w walker) (x, y float64) {
			t := 0.35 + 0.3*w.height
			return along(w, 0), (1-t)*span.Min + t*span.Max
		}
	}
	if plane == nil {
		plane = &fig.Plane{Across: 0, Up: 1}
	}
	return func(w walker) (x, y float64) { return along(w, plane.Across), along(w, plane.Up) }
}
