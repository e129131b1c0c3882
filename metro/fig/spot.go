package fig

import (
	"cmp"
	"math"
	"strconv"
	"sync"

	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
	"metrolab/metro/numfmt"
)

// A Spot is what lies at a point of a plot.
type Spot struct {
	Plot int     // the index in [Screen.Regions]
	X, Y float64 // the point, in data coordinates
	// Text reads out the state or cell under the point, or else the nearest level or point of a series,
	// as in "φ₁ = -0.8312, π = 3.21e-05". It is empty if there is none.
	Text  string
	State int // of the chain that is drawn, or -1
	Level int // the index of the nearest eigenvalue on a [Spectrum] or [Ladder], the nearest branch on [Levels], or -1
}

// At says what lies at a point of the plot Regions[plot], in data coordinates. On a surface that is a
// point of the floor. For a plot or point that does not exist the spot has no text, state or level.
func (s *Screen) At(plot int, x, y float64) Spot {
	spot := Spot{Plot: plot, X: x, Y: y, State: -1, Level: -1}
	if s == nil || plot < 0 || plot >= len(s.plots) || !scale.Finite(x) || !scale.Finite(y) {
		return spot
	}
	l := s.plots[plot]
	switch f := l.figure; {
	case f.states != nil:
		if spot.State = f.states.under(f, x, y); spot.State >= 0 {
			spot.Text = f.states.text(spot.State)
		}
	case f.levels != nil:
		spot.Level, spot.Text = f.levels.nearest(l, x, y)
	case f.cells != nil:
		if i, j, ok := f.cells.CellAt(x, y); ok {
			spot.Text = reading("value", f.cells.Values[j*f.cells.NX+i])
		}
	default:
		spot.Text = l.readSeries(x, y)
	}
	return spot
}

// reading writes a named value, as in "φ₁ = -0.8312".
func reading(name string, v float64) string {
	if math.IsNaN(v) {
		return name + " is undefined"
	}
	return name + " = " + strconv.FormatFloat(v, 'g', 4, 64)
}

// logReading is [reading] for a value that is given by its logarithm, to so many digits.
func logReading(name string, log float64, digits int) string {
	if math.IsInf(log, -1) {
		return name + " = 0"
	}
	return name + " = " + numfmt.FromLog(log, 'g', digits)
}

// A stateReader finds the state of a chain under a point of a plot, and reads out its value and π.
type stateReader struct {
	grid
	name     string             // of the values; empty if they are π
	quantity string             // what the vertical axis of a graph measures, whichever mode or time it is of
	values   []float64          // for each state
	stateAt  func(i, j int) int // in a cell of a map
	logPi    func() []float64
}

func (g grid) readStates(name string, values []float64, stateAt func(i, j int) int) *stateReader {
	return &stateReader{grid: g, name: name, values: values, stateAt: stateAt, logPi: sync.OnceValue(g.chain.LogPi)}
}

// under returns the state at a point of f, or -1.
func (r *stateReader) under(f *Figure, x, y float64) int {
	switch len(r.shape) {
	case 0:
		if state := math.Round(x); state >= 0 && state < float64(len(r.values)) {
			return int(state)
		}
	case 1:
		if x >= r.lo[0] && x <= r.hi[0] {
			return r.chain.StateAt(x)
		}
	default:
		if i, j, ok := f.cells.CellAt(x, y); ok {
			return r.stateAt(i, j)
		}
	}
	return -1
}

func (r *stateReader) text(state int) string {
	log := r.logPi()[state]
	pi := logReading("π", log, 3)
	if r.name == "" || math.IsInf(log, -1) {
		return pi
	}
	return reading(typeset.Plain(r.name), r.values[state]) + ", " + pi
}

// locate returns the place of a data point in the data area. It is not finite if the axes have none.
func (l *layout) locate(x, y float64) vg.Point {
	if l.figure.foreign && (isLog(l.x.Scale) && x <= 0 || isLog(l.y.Scale) && y <= 0) {
		return vg.Point{X: vg.Length(math.NaN())}
	}
	size := l.data.Size()
	return vg.Point{X: size.X * vg.Length(l.x.Norm(x)), Y: size.Y * vg.Length(l.y.Norm(y))}
}

// readSeries reads out the bar under a point, or else the nearest point of any series.
func (l *layout) readSeries(x, y float64) string {
	var nearest *series
	at, index, least := l.locate(x, y), 0, vg.Length(math.Inf(1))
	for _, s := range l.figure.series {
		for i, height := range s.y {
			apart := l.locate(s.x[i], height).Sub(at)
			if s.mark == barMark {
				if x < s.x[i] || x > s.x[i+1] {
					continue
				}
				apart = vg.Point{Y: max(-apart.Y, 0)}
			}
			if distance := apart.Dot(apart); distance < least {
				nearest, index, least = s, i, distance
			}
		}
	}
	if nearest == nil {
		return ""
	}
	return reading(typeset.Plain(cmp.Or(nearest.name, l.figure.plot.Y.Label.Text, "y")), nearest.y[index])
}
