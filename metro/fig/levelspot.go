package fig

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/typeset"
)

// A levelReader finds the eigenvalue that is drawn nearest to a point.
type levelReader interface {
	kind() string
	// nearest returns the number of the level and its reading, or -1.
	nearest(l *layout, x, y float64) (level int, text string)
}

// nearestLevel reads out whichever of the eigenvalues, given by their logarithms, is least far away.
func nearestLevel(logs []float64, away func(j int) vg.Point) (level int, text string) {
	level, least := -1, vg.Length(math.Inf(1))
	for j := range logs {
		if d := away(j); d.Dot(d) < least {
			level, least = j, d.Dot(d)
		}
	}
	if level < 0 {
		return -1, ""
	}
	return level, levelReading(level, logs[level])
}

func levelReading(j int, log float64) string { return logReading("λ"+typeset.Subscript(j), log, 4) }

// A spectrumReader reads the points of [Spectrum].
type spectrumReader struct{ heights, logs []float64 }

func (spectrumReader) kind() string { return "spectrum" }

func (r spectrumReader) nearest(l *layout, x, y float64) (int, string) {
	at := l.locate(x, y)
	return nearestLevel(r.logs, func(j int) vg.Point { return l.locate(float64(j), r.heights[j]).Sub(at) })
}

func (ladderPlotter) kind() string { return "ladder" }

// nearest goes by height, and among the copies of one eigenvalue by the place in their row.
func (r ladderPlotter) nearest(l *layout, x, y float64) (int, string) {
	at := l.locate(x, y)
	return nearestLevel(r.logs, func(j int) vg.Point {
		var height vg.Length // the foot, where a logarithmic axis has 0
		if h := r.heights[r.first[j]]; !math.IsNaN(h) {
			height = l.locate(x, h).Y
		}
		const sideways = 1e-3 // so little that it only decides between copies
		left, right := r.rungEnds(j, 0, l.data.Size().X)
		return vg.Point{X: sideways * max(left-at.X, at.X-right, 0), Y: height - at.Y}
	})
}

// A branchReader reads the lines of [Levels].
type branchReader struct {
	x      []float64 // ascending
	curves []branchCurve
}

// A branchCurve is the line of one branch, or of several that are equal throughout.
type branchCurve struct {
	branch        int
	name          string
	heights, logs []float64
	ranks         []int
}

func (branchReader) kind() string { return "levels" }

// nearest finds the line that passes nearest above or below the point, and reads it at the nearest
// value of the parameter.
func (r branchReader) nearest(l *layout, x, y float64) (level int, text string) {
	after, _ := slices.BinarySearch(r.x, x)
	before, after := max(after-1, 0), min(after, len(r.x)-1)
	at, level, least := l.locate(x, y), -1, math.Inf(1)
	for _, c := range r.curves {
		a, b := l.locate(r.x[before], c.heights[before]), l.locate(r.x[after], c.heights[after])
		height, nearer := a.Y, before
		if b.X > a.X {
			t := (at.X - a.X) / (b.X - a.X)
			if height += t * (b.Y - a.Y); t > 0.5 {
				nearer = after
			}
		}
		if distance := math.Abs(float64(height - at.Y)); distance < least {
			level, text, least = c.branch, fmt.Sprintf("%s: %s at %.6g", c.name, levelReading(c.ranks[nearer], c.logs[nearer]), r.x[nearer]), distance
		}
	}
	return level, text
}
