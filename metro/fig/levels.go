package fig

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

// Levels draws each branch against the parameter, in a colour that it keeps through crossings.
// Branches that are equal throughout share a line, and a line that would hide another is dashed. If the
// eigenvalues span more than a factor of 30 and none is 0, the axis is logarithmic. If one is too small
// for a float64, it shows logarithms. Name the parameter with [Figure.XLabel].
func Levels(b *metro.Branches) *Figure {
	if b == nil || b.Len() == 0 {
		return New().failf("the levels are nil or empty; compute them with Levels")
	}
	logs := make([][]float64, b.Len())
	for j := range logs {
		logs[j] = b.LogBranch(j + 1)
	}
	f := New().Resize(720, defaultHeight).Title("Eigenvalues of I − M").XLabel("parameter").YLabel("λ")
	all := slices.Concat(logs...)
	span, height := scale.ExtentOf(all), math.Exp
	switch {
	case span.Empty():
	case span.Lo <= minLog:
		height = func(log float64) float64 { return log / math.Ln10 }
		f.YLabel("log₁₀ λ")
	case span.Hi-span.Lo >= math.Log(30) && !slices.Contains(all, math.Inf(-1)):
		f.LogY()
	}
	if warning := b.Warning(); warning != "" {
		f.describe("%s", warning)
	}
	// The values may have been followed in any order, and a line that doubled back would look like several.
	x, order := slices.Clone(b.Values), make([]int, len(b.Values))
	floats.ArgsortStable(x, order)
	draw := f.Line
	if x[0] == x[len(x)-1] {
		draw = f.Scatter
	}
	reader := branchReader{x: x}
	for j, branch := range logs {
		same := func(other []float64) bool { return slices.EqualFunc(other, branch, sameLevel) }
		if slices.ContainsFunc(logs[:j], same) {
			continue
		}
		var copies []int
		for i := j; i < len(logs); i++ {
			if same(logs[i]) {
				copies = append(copies, i+1)
			}
		}
		c, ranks := branchCurve{branch: j + 1, name: nameBranches(copies)}, b.Ranks(j+1)
		for _, at := range order {
			c.heights, c.logs, c.ranks = append(c.heights, height(branch[at])), append(c.logs, branch[at]), append(c.ranks, ranks[at])
		}
		if scale.ExtentOf(c.heights).Empty() { // 0 throughout, on an axis of logarithms
			f.describe("%s left out, being 0", c.name)
			continue
		}
		draw(x, c.heights).Named(c.name)
		reader.curves = append(reader.curves, c)
	}
	f.levels = reader
	f.dashCovering()
	return f
}

// dashCovering dashes each series that lies on an earlier one at most of its points. All have the same abscissae.
func (f *Figure) dashCovering() {
	const thickness = 0.005 // of a line, as a share of the vertical axis at the usual size
	place := func(y float64) float64 {
		if f.y.log {
			return math.Log(y)
		}
		return y
	}
	near := thickness * (place(f.y.data.Hi) - place(f.y.data.Lo))
	for j, s := range f.series {
		for _, earlier := range f.series[:j] {
			covered := 0
			for i, y := range s.y {
				if math.Abs(place(y)-place(earlier.y[i])) <= near {
					covered++
				}
			}
			s.dashed = s.dashed || 2*covered > len(s.y)
		}
	}
}

// sameLevel reports whether two eigenvalues, given by their logarithms, are too close for a picture to separate.
func sameLevel(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-6 }

// nameBranches names ascending branches, as in "branch 1", "branches 1, 3" and "branches 4–6".
func nameBranches(js []int) string {
	first, last := js[0], js[len(js)-1]
	switch {
	case first == last:
		return fmt.Sprintf("branch %d", first)
	case len(js) > 2 && last-first+1 == len(js):
		return fmt.Sprintf("branches %d–%d", first, last)
	}
	name := fmt.Sprintf("branches %d", first)
	for _, j := range js[1:] {
		name += fmt.Sprintf(", %d", j)
	}
	return name
}
