package lab

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
	"metrolab/metro/fig"
	"metrolab/notebooks/panel"
)

// A visit stands in for the front end of an explorer.
type visit struct {
	testing.TB
	explorer *explorer
	values   map[string]float64 // of the controls that have been set

	// These belong to the latest frame.
	controls []panel.Control
	handler  func(fig.Spot) map[string]float64
	figure   *fig.Figure
	screen   *fig.Screen
}

func (v *visit) Ask(c panel.Control) float64 {
	c.Value = c.Start
	if value, set := v.values[c.Name]; set {
		c.Value = c.Nearest(value)
	}
	v.controls = append(v.controls, c)
	return c.Value
}

func (v *visit) OnClick(f func(fig.Spot) map[string]float64) { v.handler = f }

type settings = map[string]float64

func explore(tb testing.TB, s *metro.Spectrum, values settings) *visit {
	tb.Helper()
	return (&visit{TB: tb, explorer: newExplorer(s), values: settings{}}).set(values)
}

// set moves some controls, and draws the frame.
func (v *visit) set(values settings) *visit {
	v.Helper()
	maps.Copy(v.values, values)
	v.controls = nil
	v.figure = v.explorer.draw(&Controls{call: v}).(*fig.Figure)
	var err error
	if v.screen, err = v.figure.Screen(nil); err != nil {
		v.Fatalf("%v at %v: %v", v.explorer.chain, v.controls, err)
	}
	return v
}

func (v *visit) click(plot int, x, y float64) *visit {
	v.Helper()
	return v.set(v.handler(v.screen.At(plot, x, y)))
}

// shows checks that the controls or the description of the figure hold each text.
func (v *visit) shows(texts ...string) *visit {
	v.Helper()
	all := fmt.Sprint(v.controls, v.figure)
	for _, text := range texts {
		if !strings.Contains(all, text) {
			v.Errorf("no %q in %s", text, all)
		}
	}
	return v
}

func (v *visit) offers(want string) *visit {
	v.Helper()
	var names []string
	for _, c := range v.controls {
		names = append(names, c.Name)
	}
	if got := strings.Join(names, ", "); got != want {
		v.Errorf("the controls are %q, want %q", got, want)
	}
	return v
}

func flat(dim, n int) *metro.Chain {
	return Grid(n, metro.Density(func([]float64) float64 { return 1 }).InDim(dim).On(0, 1))
}

func doubleWell(dim, n int, kT float64) *metro.Chain {
	return Grid(n, metro.Boltzmann(func(x []float64) float64 {
		energy := (x[0]*x[0] - 1) * (x[0]*x[0] - 1)
		for _, y := range x[1:] {
			energy += (y - x[0]/4) * (y - x[0]/4)
		}
		return energy
	}, kT).InDim(dim).On(-1.6, 1.6))
}

func annulus(n int) *metro.Chain {
	return Grid(n, metro.Density(func(x, y float64) float64 {
		if r := math.Hypot(x, y); r < 0.4 || r > 1 {
			return 0
		}
		return 1
	}).On(-1, 1))
}

func triangle() *metro.Chain {
	return FromMatrix(mat.NewDense(3, 3, []float64{0.5, 0.4, 0.1, 0.4, 0.55, 0.05, 0.1, 0.05, 0.85}))
}

func TestExplorerOffersTheControlsOfEachView(t *testing.T) {
	for dim, want := range map[int][]string{
		1: {"view, mode", "view, time, start x", "view, mode, time, start x"},
		2: {"view, mode, surface", "view, time, start x, start y, surface", "view, mode, time, start x, start y"},
		3: {
			"view, mode, axis, slice, surface",
			"view, time, start x, start y, start z, axis, through the start, surface",
			"view, mode, time, start x, start y, start z, axis, through the start",
		},
		4: {
			"view, mode, across, up, slice x₃, slice x₄, surface",
			"view, time, start, across, up, through the start, surface",
			"view, mode, time, start, across, up, through the start",
		},
	} {
		explore(t, Eigen(doubleWell(dim, 6, 0.3), 2), nil).offers(want[0]).
			set(settings{"view": relaxationView}).offers(want[1]).
			set(settings{"view": walkersView}).offers(want[2])
	}
}

func TestExplorerSlices(t *testing.T) {
	explore(t, Eigen(flat(3, 5), 3), nil).shows("axis = z", "slice = 2", "z = 0.5").
		set(settings{"axis": 2, "slice": 0}).shows("x = 0.1", "horizontal axis y")
	explore(t, Eigen(flat(4, 5), 4), settings{"across": 3, "up": 1, "slice x₁": 0, "slice x₃": 4}).
		shows("across = x₄", "up = x₂", "x₁ = 0.1, x₃ = 0.9", "horizontal axis x₄")

	wells := metro.LogDensity(func(x []float64) float64 { return 4*x[3]*x[3] + x[3]*x[1] }).InDim(4).On(-1, 1)
	explore(t, Eigen(Grid(4, wells), 1), nil).shows("across = x₂", "up = x₄")
}

func TestClicksChooseTheModeAndTheStart(t *testing.T) {
	s := Eigen(doubleWell(2, 16, 0.3), 4)
	v := explore(t, s, nil).click(1, 0.5, s.Values[3]).shows("view = φ", "mode = 3")
	v.click(0, 0.52, -1.13).shows("view = relaxation to π", "start x = 0.5 ", "start y = -1.1 ")
	v.click(1, -0.33, 0.05).shows("view = relaxation to π", "start x = -0.3 ", "start y = 0.1 ")
	v.set(settings{"view": walkersView}).click(0, 1.5, 1.5).shows("view = walkers", "start x = 1.5 ")
	v.click(1, 0.5, s.Values[1]).shows("view = walkers", "mode = 1")

	explore(t, Eigen(annulus(12), 2), nil).click(0, 0, 0).shows("view = φ")
	explore(t, Eigen(triangle(), 2), nil).click(0, 1.1, 0).shows("view = relaxation to π", "start = 1")
	// The cell (0, 4, 2, 1) of 5⁴.
	explore(t, Eigen(flat(4, 5), 4), settings{"slice x₄": 1}).click(0, 0.1, 0.9).shows("start = 111", "x₃ = 0.5, x₄ = 0.3, and the start")
}

func TestRelaxationOpensOnASliceThroughTheStart(t *testing.T) {
	v := explore(t, Eigen(flat(3, 5), 3), settings{"view": relaxationView, "start z": 0.9}).shows("π, z = 0.9, and the start", "values from 0 to 1")
	v.set(settings{"surface": 1}).shows("π, z = 0.9, and the start")
	v.set(settings{"through the start": 0}).shows("slice = 2", "π, z = 0.5:")
}

func TestRelaxationOfTwoStatesFallsAtTheGap(t *testing.T) {
	v := explore(t, Eigen(flat(1, 2), 1), settings{"view": relaxationView})
	for frame, time := range map[float64]float64{0: 0, 1: 1, relaxationFrames: 8} { // the gap is 1
		v.set(settings{"time": frame}).shows(fmt.Sprintf("t = %g: total variation from π is %.3g", time, math.Exp(-time)/2))
	}
}

func TestRelaxationRunsInTheUnitOfTheRates(t *testing.T) {
	v := explore(t, Eigen(FromRates([][]float64{{0, 50}, {50, 0}}), 1), settings{"view": relaxationView})
	for frame, time := range map[float64]float64{1: 0.02, relaxationFrames: 0.08} { // the gap is 100
		v.set(settings{"time": frame}).shows(fmt.Sprintf("t = %g: total variation from π is %.3g", time, math.Exp(-100*time)/2))
	}
}

// At the last time the law on a flat density is within 0.2% of π.
func TestRelaxationSharesItsScaleWithPi(t *testing.T) {
	for _, dim := range []int{1, 2, 3} {
		v := explore(t, Eigen(flat(dim, 8), dim), settings{"view": relaxationView, "time": relaxationFrames})
		now, limit := v.screen.Regions[0], v.screen.Regions[1]
		if now.Y != limit.Y {
			t.Errorf("%d axes: the law spans %v, and π %v", dim, now.Y, limit.Y)
		}
		if dim == 1 {
			continue
		}
		picture, err := v.figure.Image()
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range []float64{0.03, 0.3, 0.97} {
			green := func(r fig.Region) float64 {
				return float64(picture.RGBAAt(int(2*(r.Left+at*r.Width)), int(2*(r.Top+0.3*r.Height))).G)
			}
			if math.Abs(green(now)-green(limit)) > 2 {
				t.Errorf("%d axes, at x = %v: the law has the green %v, and π %v", dim, at, green(now), green(limit))
			}
		}
	}
}

func TestStartInAHoleMovesToItsEdge(t *testing.T) {
	v := explore(t, Eigen(annulus(20), 2), settings{"view": relaxationView, "start x": 0.25, "start y": 0.05})
	if got := v.screen.At(0, 0.45, 0.05).Text; !strings.Contains(got, "= 1,") {
		t.Errorf("the edge of the hole reads %q", got)
	}
}

// A walk on two states is in the other with the probability (1 - exp(-t))/2.
func TestWalkersTellTheShareThatHasCrossed(t *testing.T) {
	v := explore(t, Eigen(flat(1, 2), 1), settings{"view": walkersView}).shows("t = 0: 0% have crossed", "200 points")
	v.set(settings{"time": 1}).shows(fmt.Sprintf("t = 1: %.3g%% have crossed", -50*math.Expm1(-1)))
	v.set(settings{"mode": 0}).shows(": 0% have crossed")
}

// On three states in a row φ₁ is 0 in the middle, λ₁ = 1/2 and λ₂ = 3/2.
func TestWalkersOnTheNodalLineHaveNotCrossedIt(t *testing.T) {
	v := explore(t, Eigen(flat(1, 3), 2), settings{"view": walkersView, "time": 1})
	for _, start := range []float64{0.1, 0.9} {
		v.set(settings{"start x": start}).shows(fmt.Sprintf("t = 1: %.3g%% have crossed", 100*(1.0/3-math.Exp(-0.5)/2+math.Exp(-1.5)/6)))
	}
	v.set(settings{"start x": 0.5}).shows(fmt.Sprintf("t = 1: %.3g%% are where φ < 0; it has no sign at the start", -100*math.Expm1(-1.5)/3))
}

func TestFramesThatEndBeforeTheChainRelaxesSaySo(t *testing.T) {
	v := explore(t, Eigen(doubleWell(1, 40, 0.001), 2), settings{"view": relaxationView, "time": relaxationFrames})
	v.shows("t = 1×10²⁸⁰, the longest that can be followed: total variation from π is 0.5")
	v.set(settings{"view": walkersView}).shows("the longest that can be followed: 0% have crossed")
}

func TestWalkersCrossTheLineOfTheTurnedMode(t *testing.T) {
	s := Eigen(flat(2, 6), 2)
	for j := 1; j <= 2; j++ {
		v := explore(t, s, settings{"view": walkersView, "mode": float64(j), "turn (°)": 70})
		turned, err := fig.View{Turn: []float64{70}}.Mode(s, j)
		if err != nil {
			t.Fatal(err)
		}
		for state, phi := range turned {
			point := s.Chain.Point(state)
			if got, want := v.screen.At(0, point[0], point[1]).Text, fmt.Sprintf("= %.4g,", phi); !strings.Contains(strings.ReplaceAll(got, "−", "-"), want) {
				t.Fatalf("mode %d reads %q, want %q", j, got, want)
			}
		}
	}
}

func TestCloudIsASampleOfTheLawThatMovesLittle(t *testing.T) {
	shape, law := []int{3, 2, 2}, []float64{0.1, 0, 0.05, 0.15, math.NaN(), 0.2, 0.02, 0.08, 0, 0, 0.3, 0.1}
	across := func(state int) bool { return state%3 == 2 }
	const clouds, apart = 12, 900 // frames, after which a walker has forgotten its place
	counts := make([]float64, len(law))
	for k := range clouds {
		cloud, share := sampleCloud(shape, law, across, k*apart)
		crossed := 0.0
		for _, w := range cloud {
			state := int(w.cells[0])*4 + int(w.cells[1])*2 + int(w.cells[2])
			if counts[state]++; w.crossed != across(state) {
				t.Fatalf("%+v is on the wrong side", w)
			} else if w.crossed {
				crossed++
			}
		}
		if math.Abs(share-0.35) > 1e-15 || math.Abs(crossed-0.35*cloudSize) > 1 {
			t.Errorf("the share is %v, and %v walkers have crossed", share, crossed)
		}
	}
	for state, p := range law {
		if want := clouds * cloudSize * p; math.Abs(counts[state]-want) > 4*math.Sqrt(want) || math.IsNaN(p) && counts[state] > 0 {
			t.Errorf("state %d has %v walkers, want about %v", state, counts[state], want)
		}
	}

	even := slices.Repeat([]float64{1}, 100)
	before, _ := sampleCloud([]int{100}, even, func(state int) bool { return state >= 50 }, 7)
	after, _ := sampleCloud([]int{100}, even, func(state int) bool { return state >= 50 }, 8)
	for i := range before {
		if math.Abs(after[i].cells[0]-before[i].cells[0]) > 50*5*wander || after[i].crossed != before[i].crossed {
			t.Errorf("a walker jumps from %+v to %+v", before[i], after[i])
		}
	}
}

// Each chain is explored at random, and each frame is compared with the first one at the same values.
func TestFramesDependOnlyOnTheControls(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	split := Grid(9, metro.Density(func(x, y float64) float64 { return max(math.Abs(x)-0.2, 0) }).On(-1, 1))
	for _, s := range []*metro.Spectrum{
		Eigen(flat(1, 1), 0), Eigen(doubleWell(1, 40, 0.001), 3), Eigen(doubleWell(2, 20, 0.05), 4), Eigen(flat(2, 8), 1),
		Eigen(annulus(14), 3), Eigen(flat(3, 4), 2), Eigen(doubleWell(4, 4, 0.2), 3), Eigen(triangle(), 2), eigenQuietly(t, split, 3),
	} {
		v := explore(t, s, nil)
		for step := range 2 * len(views) {
			v.set(settings{"view": float64(step % len(views))})
			moved := settings{}
			for _, c := range v.controls[1:] {
				moved[c.Name] = c.Min + rng.Float64()*(c.Max-c.Min)
			}
			v.set(moved)
			if fresh := explore(t, s, v.values); !bytes.Equal(fresh.screen.PNG, v.screen.PNG) || fresh.figure.String() != v.figure.String() {
				t.Errorf("%v at %v: got %v, and at first sight %v", s.Chain, v.controls, v.figure, fresh.figure)
			}
		}
	}
}

// eigenQuietly does not print the warning of a chain in pieces.
func eigenQuietly(t *testing.T, c *metro.Chain, k int) *metro.Spectrum {
	t.Helper()
	s, err := metro.Eigen(t.Context(), c, k)
	if err != nil {
		t.Fatal(err)
	}
	return s
}
