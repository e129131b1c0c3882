package fig

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// Spectrum marks each eigenvalue above its index. If they span more than a factor of 30 the axis is
// logarithmic, and leaves out those that are 0.
func Spectrum(s *metro.Spectrum) *Figure {
	if failed := checkMode(s, 0); failed != nil {
		return failed
	}
	f := New()
	heights := f.eigenvalueAxis(s)
	f.levels = spectrumReader{heights, slices.Clone(s.LogValues)}
	title := "Eigenvalues of I − M"
	if s.Chain.Clock() > 1 {
		title = "Eigenvalues of −Q"
	}
	return f.Scatter(nil, heights).XLabel("j").Title(title)
}

// eigenvalueAxis suits the vertical axis to a spectrum, and returns the height of each eigenvalue:
// NaN if the axis has no place for it.
func (f *Figure) eigenvalueAxis(s *metro.Spectrum) []float64 {
	heights, logs := slices.Clone(s.Values), scale.ExtentOf(s.LogValues)
	f.YLabel("λ_{j}")
	if logs.Empty() || logs.Hi-logs.Lo < math.Log(30) && logs.Lo > minLog {
		return heights
	}
	underflows := logs.Lo <= minLog
	for j, l := range s.LogValues {
		if !scale.Finite(l) {
			heights[j] = math.NaN()
		} else if underflows {
			heights[j] = l / math.Ln10
		}
	}
	if f.y.log = !underflows; underflows {
		f.YLabel("log₁₀ λ_{j}")
	}
	return heights
}

// Ladder draws the eigenvalues as rungs, with the copies of a repeated one side by side, on the axis
// of [Spectrum]. It marks eigenvalue j, and gives its multiplicity in the title.
func Ladder(s *metro.Spectrum, j int) *Figure {
	if failed := checkMode(s, j); failed != nil {
		return failed
	}
	f := New().Resize(220, defaultHeight)
	r := ladderPlotter{heights: f.eigenvalueAxis(s), logs: slices.Clone(s.LogValues), marked: j}
	for i := range r.heights {
		first, copies := s.Multiplicity(i)
		// Copies past the end of the spectrum leave gaps, but only so many that a rung still shows.
		const mostPlaces = 12
		r.first, r.copies = append(r.first, first), append(r.copies, min(copies, max(len(r.heights)-first, mostPlaces)))
	}
	f.plot.Add(gridLines{}, r)
	f.plot.HideX()
	f.x.hidden, f.levels = true, r
	span := scale.ExtentOf(r.heights)
	if f.y.log { // room for the rung of 0
		span.Add(span.Lo / math.Pow(span.Hi/span.Lo, 0.05))
	}
	f.y.cover(&f.plot.Y, span)
	f.describe("ladder of %s, with %s marked", count(len(r.heights), "eigenvalue"), namedMode(s, j).eigenvalue)
	if r.copies[j] == 1 {
		return f.Title("λ" + typeset.Subscript(j) + " is simple")
	}
	return f.Title("λ" + typeset.Subscript(j) + " has multiplicity " + multiplicity(s, j))
}

// multiplicity writes the number of copies of eigenvalue j.
func multiplicity(s *metro.Spectrum, j int) string {
	_, copies := s.Multiplicity(j)
	if !s.CountedAll(j) {
		return "at least " + strconv.Itoa(copies)
	}
	return strconv.Itoa(copies)
}

// A ladderPlotter draws a horizontal line for each eigenvalue. The copies of one share the width.
type ladderPlotter struct {
	heights, logs []float64
	first, copies []int // of each eigenvalue: the index of its first copy, and the places in its row
	marked        int
}

const rungLabelRoom = 28 * px // to the right of the rungs

// rungEnds returns the ends of rung j in a data area that runs from one place to another.
func (r ladderPlotter) rungEnds(j int, from, to vg.Length) (left, right vg.Length) {
	from, to = from+8*px, to-rungLabelRoom
	share := (to - from) / vg.Length(r.copies[j])
	x, gap := from+share*vg.Length(j-r.first[j]), min(3*px, share/6)
	return x + gap, x + share - gap
}

// Plot implements plot.Plotter. An eigenvalue of 0 lies at the foot of a logarithmic axis, dashed.
func (r ladderPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	rung := func(j int, style draw.LineStyle) (y vg.Length) {
		if y = c.Min.Y; math.IsNaN(r.heights[j]) {
			style.Dashes = []vg.Length{3 * px, 3 * px}
		} else if y = c.Y(p.Y.Norm(r.heights[j])); !c.ContainsY(y) {
			return y
		}
		left, right := r.rungEnds(j, c.Min.X, c.Max.X)
		c.StrokeLine2(style, left, y, right, y)
		return y
	}
	for j := range r.heights {
		rung(j, draw.LineStyle{Color: seriesColors[0], Width: lineWidth})
	}
	if y := rung(r.marked, draw.LineStyle{Color: seriesColors[1], Width: 4 * px}); c.ContainsY(y) {
		style := textStyle(labelSize, text.XLeft, text.YCenter)
		c.FillText(style, vg.Point{X: c.Max.X - rungLabelRoom + 3*px, Y: y + 2*px}, "λ"+typeset.Subscript(r.marked))
	}
}
