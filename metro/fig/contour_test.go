package fig

import (
	"bytes"
	"image/gif"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func paraboloid(x, y float64) float64 { return x*x + y*y }

func TestContoursAreDrawnAtTheirLevel(t *testing.T) {
	slope := func(x, _ float64) float64 { return x }
	plain, lined := look(t, Field(slope, 0, 1, 0, 1)), look(t, Field(slope, 0, 1, 0, 1).Contours(0.7))
	if plain.at(0.7, 0.5) == lined.at(0.7, 0.5) || plain.at(0.6, 0.5) != lined.at(0.6, 0.5) {
		t.Error("the line is not at 0.7 alone")
	}
}

func TestSurfaceHidesWhatIsBehind(t *testing.T) {
	// Two level halves: the low one, in blue, is at y < 0. Seen from there it is in the open.
	step := func(_, y float64) float64 { return math.Copysign(1, y) }
	blues := func(azimuth float64) (n int) {
		img, err := Field(step, -1, 1, -1, 1).ViewFrom(azimuth, 20).Image()
		if err != nil {
			t.Fatal(err)
		}
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() * 3 / 4 { // short of the colour bar
				if blue(img.RGBAAt(x, y)) {
					n++
				}
			}
		}
		return n
	}
	if front, back := blues(0), blues(180); back == 0 || front < back*5/4 {
		t.Errorf("%d blue dots from the front, and %d from behind", front, back)
	}
}

func TestAwkwardFieldsHaveContoursAndSurfaces(t *testing.T) {
	for name, m := range map[string]*mat.Dense{
		"constant": mat.NewDense(2, 2, nil),
		"one cell": mat.NewDense(1, 1, []float64{3}),
		"holes":    mat.NewDense(3, 3, []float64{nan, inf, -inf, 1, 2, math.MaxFloat64, -math.MaxFloat64, 0, 1}),
		"fine":     filled(600, func(i, j int) float64 { return float64(i - j) }),
	} {
		build := func() *Figure { return Panels(HeatMap(m).Contours(), HeatMap(m).Contours().Surface()) }
		for _, encode := range []func(*Figure) ([]byte, error){(*Figure).PNG, (*Figure).SVG, (*Figure).PDF} {
			first, err := encode(build())
			if again, _ := encode(build()); err != nil || !bytes.Equal(first, again) || bytes.Contains(first, []byte("NaN,")) {
				t.Errorf("%s: the bytes vary or hold NaN, or %v", name, err)
			}
		}
	}
}

func TestBadContoursAndSurfacesAreReported(t *testing.T) {
	for want, f := range map[string]*Figure{
		"Contours needs a heat map": Line(nil, ramp3).Contours(),
		"the level NaN":             Contour(paraboloid, 0, 1, 0, 1).Contours(nan),
		"Surface needs a heat map":  Line(nil, ramp3).Surface(),
		"elevation of 91":           Surface(paraboloid, 0, 1, 0, 1).ViewFrom(0, 91),
		"Widths got [1] for 2":      Panels(New(), New()).Widths(1),
	} {
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnimationKeepsItsFramesAndColours(t *testing.T) {
	first := Contour(paraboloid, -1, 1, -1, 1).Resize(240, 200)
	a, path := Animate(first).Add(Line(nil, ramp3)).Rate(4), filepath.Join(t.TempDir(), "a.gif")
	if err := a.Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if again, _ := a.GIF(); !bytes.Equal(data, again) {
		t.Error("the bytes vary")
	}
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := first.Image()
	if len(animation.Image) != 2 || animation.Delay[1] != 25 || animation.Image[1].Rect != want.Rect || animation.Image[0].At(0, 0) != white {
		t.Fatalf("%d frames, delays %v", len(animation.Image), animation.Delay)
	}
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			_, green, _, _ := animation.Image[0].At(x, y).RGBA()
			if off := int(green>>8) - int(want.RGBAAt(x, y).G); max(off, -off) > 24 {
				t.Fatalf("the dot (%d, %d) is off by %d", x, y, off)
			}
		}
	}
	for want, err := range map[string]error{
		"no frames": Animate().Save(path), "(frame 2)": Animate(first, nil).Err(), "end the name in .gif": a.Save("a.png"),
		"0 frames a second": Animate(first).Rate(0).Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func muellerBrown(x, y float64) float64 {
	term := func(height, xx, xy, yy, dx, dy float64) float64 {
		return height * math.Exp(xx*dx*dx+xy*dx*dy+yy*dy*dy)
	}
	return term(-200, -1, 0, -10, x-1, y) + term(-100, -1, 0, -10, x, y-0.5) +
		term(-170, -6.5, 11, -6.5, x+0.5, y-1.5) + term(15, 0.7, 0.6, 0.7, x+1, y-1)
}

func TestWallsDoNotHideTheWells(t *testing.T) {
	for name, f := range map[string]*Figure{
		"energy":      Contour(muellerBrown, -1.5, 1.2, -0.5, 2),
		"wide":        Contour(muellerBrown, -2.5, 2, -1.5, 3),
		"log density": Contour(func(x, y float64) float64 { return -muellerBrown(x, y) }, -1.5, 1.2, -0.5, 2),
	} {
		checkLegible(t, name, f)
		// The wells are 146.7, 108.2 and 80.8 deep.
		if s := f.bar; s.Hi-s.Lo > 300 || max(-s.Lo, s.Hi) < 146 {
			t.Errorf("%s: the scale runs from %v to %v", name, s.Lo, s.Hi)
		}
	}
}

func onDisc(fn func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		if math.Hypot(x, y) > 0.9 {
			return nan
		}
		return fn(x, y)
	}
}

func TestStraightAndRoundWallsAreCutOff(t *testing.T) {
	for name, fn := range map[string]func(x, y float64) float64{
		"straight": func(x, y float64) float64 { return math.Abs(x) + math.Abs(y) + 1e3*max(math.Abs(x)-0.8, 0) },
		"round":    onDisc(func(x, y float64) float64 { return math.Exp(12 * paraboloid(x, y)) }),
	} {
		if s := Field(fn, -1, 1, -1, 1).bar; s.Hi > s.Most/8 {
			t.Errorf("%s: values up to %v have a scale up to %v", name, s.Most, s.Hi)
		}
	}
}

func TestPeaksAndGentleSlopesKeepTheWholeScale(t *testing.T) {
	for name, fn := range map[string]func(x, y float64) float64{
		"paraboloid":      paraboloid,
		"narrow peak":     func(x, y float64) float64 { return math.Exp(-50 * paraboloid(x, y)) },
		"peak at a side":  func(x, y float64) float64 { return math.Exp(-50 * paraboloid(x-1, y)) },
		"peak in a bowl":  func(x, y float64) float64 { return paraboloid(x, y) + 100*math.Exp(-200*paraboloid(x-0.5, y)) },
		"flat floor":      func(x, y float64) float64 { return max(paraboloid(x, y)-1, 0) },
		"no values":       func(_, _ float64) float64 { return nan },
		"periodic":        func(x, y float64) float64 { return math.Exp(-3 * (math.Cos(math.Pi*x) + math.Cos(math.Pi*y))) },
		"corner peaks":    func(x, y float64) float64 { return math.Exp(-9 * paraboloid(math.Abs(x)-1.1, math.Abs(y)-1.1)) },
		"slope on a disc": onDisc(func(x, _ float64) float64 { return math.Exp(9 * x) }),
	} {
		if s := Field(fn, -1, 1, -1, 1).bar; s.Least < s.Lo || s.Most > s.Hi {
			t.Errorf("%s: values from %v to %v have a scale from %v to %v", name, s.Least, s.Most, s.Lo, s.Hi)
		}
	}
}
