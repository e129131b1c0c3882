package lab

import (
	"fmt"
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig"
)

// relaxationFrames is the number of times after 0 at which the law is shown.
const relaxationFrames = 50

// relaxation draws a row of H_t beside π.
func (e *explorer) relaxation(c *Controls) any {
	chain := e.spectrum.Chain
	frame := c.Play("time", 0, relaxationFrames)
	start := e.start(c)
	axis, cell := e.slice(c)

	t := e.time(frame)
	if e.latest.law == nil || e.latest.start != start || e.latest.time != t {
		e.latest = moment{start, t, Evolve(chain, t, metro.Dynamics{From: metro.States(start), Absolute: true})}
	}
	law, pi := e.latest.law, chain.Pi()
	distance := 0.0
	for state, p := range law.Values {
		if !math.IsNaN(p) {
			distance += math.Abs(p-pi[state]) / 2
		}
	}

	now, limit := fig.Profile(law), fig.Stationary(chain)
	switch point := chain.Point(start); len(point) {
	case 2:
		limit.Scatter(point[:1], point[1:]).Title("π, and the start")
	case 3:
		now, limit = fig.Slices(chain, law.Values, axis, cell), fig.Slices(chain, pi, axis, cell)
		plane := limit.Plot().Title.Text
		now.Title(law.Name + ", " + plane)
		limit.Title("π, " + plane)
	}
	title := fmt.Sprintf("H_{t} at t = %.3g: total variation from π is %.3g", t, distance)
	if distance < 1e-10 { // the error of Evolve
		title = fmt.Sprintf("H_{t} at t = %.3g: total variation from π is below 1e-10", t)
	}
	return fig.Panels(now, limit).Title(title).Resize(800, 400)
}

// A moment is a law that has been computed, and is kept while only the slice changes.
type moment struct {
	start int
	time  float64
	law   *metro.Profile
}

// start asks for a state. It offers the one at which the slowest mode is most
// concentrated, since that is slow to be forgotten.
func (e *explorer) start(c *Controls) int {
	chain := e.spectrum.Chain
	offer, tallest := 0, 0.0
	for state, v := range e.spectrum.Weighted(min(1, e.last)) {
		if math.Abs(v) > tallest*(1+1e-6) { // rounding must not choose between symmetric peaks
			offer, tallest = state, math.Abs(v)
		}
	}
	if chain.Dim() == 0 || chain.Dim() > len(axes) {
		return c.IntSlider("start", 0, chain.Len()-1, offer)
	}
	point := chain.Point(offer)
	lo, hi := chain.Box()
	for axis := range point {
		point[axis] = c.Slider("start "+axes[axis], lo[axis], hi[axis], point[axis])
	}
	return chain.StateAt(point...)
}

// time returns the time of a frame: 0, and then from 1 to eight relaxation times
// in geometric progression.
func (e *explorer) time(frame int) float64 {
	const longest = 1e280 // that Evolve takes
	if frame == 0 {
		return 0
	}
	logEnd := math.Log(float64(e.spectrum.Chain.Len())) * 2 // for a spectrum of zeros alone
	if i := slices.IndexFunc(e.spectrum.LogValues, func(l float64) bool { return !math.IsInf(l, -1) }); i >= 0 {
		logEnd = math.Log(8) - e.spectrum.LogValues[i]
	}
	return min(math.Exp(min(logEnd, math.Log(longest))*float64(frame-1)/(relaxationFrames-1)), longest)
}
