package fig

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"metrolab/metro"
	"metrolab/metro/catalogue"
)

// result returns a function that fails its test if err is not nil, and otherwise returns v.
func result[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func familyChain(t *testing.T, f catalogue.Family, n int) *metro.Chain {
	t.Helper()
	return result(metro.Grid(t.Context(), n, f.Target(n)))(t)
}

func TestCongestionShowsTheValleyAndItsWorstEdge(t *testing.T) {
	c := familyChain(t, catalogue.ObliqueValley(), 20)
	b := result(metro.PathBound(t.Context(), c, metro.Paths{Weights: metro.ConstantWeights()}))(t)
	p := look(t, Congestion(b))
	from, to := c.Point(b.Worst.From), c.Point(b.Worst.To)
	if got := p.at((from[0]+to[0])/2, (from[1]+to[1])/2); !red(got) || got.G > 0xa0 {
		t.Errorf("the worst edge is %v", got)
	}
	// The valley runs through the first point, and not through its mirror image.
	if in, out := p.at(0.575, 0.825), p.at(0.825, 0.575); int(in.G) < int(out.G)+60 {
		t.Errorf("the valley is %v, and the plain is %v", in, out)
	}
}

func TestPathsAreDrawnWhereTheyRun(t *testing.T) {
	c := familyChain(t, catalogue.Cone(2), 10)
	b := result(metro.PathBound(t.Context(), c, metro.Paths{}))(t)
	p := look(t, Paths(b, c.StateAt(0.15, 0.15), c.StateAt(0.85, 0.85)))
	if want := color.RGBA(seriesColors[1]); p.at(0.5, 0.15) != want || p.at(0.85, 0.5) != want || p.at(0.15, 0.5) == want {
		t.Error("the path does not go along x and then along y")
	}
}

func TestScalingHasItsSlopesAndSizes(t *testing.T) {
	s := result(metro.SweepN(t.Context(), []int{100, 200, 400}, catalogue.Uniform(1).Target))(t)
	f := Scaling(s)
	p := look(t, f)
	var labels []string
	for _, tick := range p.plot.X.Tick.Marker.Ticks(p.plot.X.Min, p.plot.X.Max) {
		labels = append(labels, tick.Label)
	}
	if strings.Join(labels, " ") != "100 200 400" || !strings.Contains(f.String(), "gap, slope −2.00") {
		t.Errorf("got the ticks %v on %v", labels, f)
	}
	if !blue(p.at(200, s.Bounds[1].Gap)) || math.Abs(p.plot.X.Norm(200)-0.5) > 1e-9 {
		t.Error("the gap at N = 200 is not in the middle of a logarithmic axis")
	}
	frozen := result(metro.SweepKT(t.Context(), 16, []float64{0.0005, 0.001}, catalogue.DoubleWell(1, 1).Tempered(16)))(t)
	if !blue(look(t, Scaling(frozen)).at(1000, frozen.Bounds[1].LogGap/math.Ln10)) {
		t.Error("a gap below the range of float64 is not drawn by its logarithm")
	}
}

func TestFiguresOfBoundsAndDynamicsOnEveryKindOfChain(t *testing.T) {
	ctx := t.Context()
	for _, c := range []*metro.Chain{
		familyChain(t, catalogue.DoubleWell(1, 200), 12),
		familyChain(t, catalogue.Valley(3, 2), 4),
		result(metro.FromTable(ctx, metro.Tabulated{Shape: []int{3, 3}, Density: []float64{1, 2, 1, 1, 0, 1, 1, 1, 3}, Periodic: []int{0}}))(t),
		result(metro.FromProposals(ctx, []float64{0, -1}, []metro.Move{{From: 0, To: 1, Prob: 1}, {From: 1, To: 0, Prob: 1}}))(t),
	} {
		b := result(metro.PathBound(ctx, c, metro.Paths{}))(t)
		f := Panels(Congestion(b), Paths(b), Cut(result(metro.Bottleneck(ctx, c))(t)),
			Profile(result(metro.HittingTime(ctx, c, metro.States(0)))(t)), Convergence(result(metro.Converge(ctx, c, metro.Dynamics{}))(t)))
		if _, err := f.Resize(1600, 600).SVG(); err != nil {
			t.Errorf("%v: %v", c, err)
		}
		for _, want := range []string{"worst edge", "Paths", `"cut"`, "mean time to reach state 0", `"exact"`, `"bound"`} {
			if !strings.Contains(f.String(), want) {
				t.Errorf("%v: no %s in %v", c, want, f)
			}
		}
	}
}

func TestQuadratureDrawsTheSizeOfTheError(t *testing.T) {
	q := result(metro.NormalisingConstant(t.Context(), metro.Density(math.Exp).On(0, 1), []int{8, 16, 32}))(t).Against(math.E - 1)
	if f := Quadrature(q); !blue(look(t, f).at(16, 1.0/(24*16*16))) || !strings.Contains(f.String(), "−2.00") {
		t.Errorf("got %v", f)
	}
}

func TestFiguresOfBoundsReportBadInput(t *testing.T) {
	b := result(metro.PathBound(t.Context(), familyChain(t, catalogue.Uniform(1), 5), metro.Paths{To: metro.States(0)}))(t)
	for want, f := range map[string]*Figure{
		"PathBound": Congestion(nil), "Grid": Stationary(nil), "Evolve": Profile(nil), "Bottleneck": Cut(nil),
		"SweepN": Scaling(nil), "Expectation": Quadrature(nil), "Converge": Convergence(nil),
		"in pairs": Paths(b, 1), "from 0 to 4": Paths(b, 1, 5), "Targets": Paths(b, 0, 1),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
