package fig

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"

	"metrolab/metro"
	"metrolab/metro/catalogue"
	"metrolab/metro/fig/internal/raster"
)

const (
	columnWidth = 330 // of a journal, in pixels
	longText    = "the mean squared displacement of the walker, in units of the lattice spacing"
)

// A blot bounds one outline of a glyph, or a colour bar. Those of one piece of text have the same owner.
type blot struct {
	vg.Rectangle
	owner int
}

// blots returns those of a figure, and the page that they should lie on.
func blots(t *testing.T, f *Figure) (all []blot, page vg.Rectangle) {
	t.Helper()
	s, r := result(f.fit())(t), new(recorder.Canvas)
	if err := s.draw(&canvas{Canvas: raster.NewVector(r)}); err != nil {
		t.Fatal(err)
	}
	var isText bool
	var owner int
	var angle float64
	for i, action := range r.Actions {
		switch a := action.(type) {
		case *recorder.SetColor: // each text begins with one
			isText, owner = a.Color == foreground, i
		case *recorder.Rotate:
			angle = a.Angle
		case *recorder.Pop:
			angle = 0
		case *recorder.Fill:
			if isText {
				all = appendBlots(all, a.Path, angle, owner)
			}
		}
	}
	for i, l := range s.plots {
		if l.figure.bar != nil {
			all = append(all, blot{l.barPlace(l.dataArea(l.tile, l.placed)).Rectangle, -1 - i})
		}
	}
	return all, vg.Rectangle{Max: f.page().Max.Scale(1 / s.zoom)}
}

func appendBlots(all []blot, path vg.Path, angle float64, owner int) []blot {
	sin, cos := vg.Length(math.Sin(angle)), vg.Length(math.Cos(angle))
	for _, part := range path {
		p := vg.Point{X: cos*part.Pos.X - sin*part.Pos.Y, Y: sin*part.Pos.X + cos*part.Pos.Y}
		if part.Type == vg.MoveComp {
			all = append(all, blot{vg.Rectangle{Min: p, Max: p}, owner})
		}
		b := &all[len(all)-1]
		b.Min, b.Max = vg.Point{X: min(b.Min.X, p.X), Y: min(b.Min.Y, p.Y)}, vg.Point{X: max(b.Max.X, p.X), Y: max(b.Max.Y, p.Y)}
	}
	return all
}

// checkLegible fails if text or colour bars overlap or leave the page. With FIG_PICTURES set to a folder,
// it saves the figure there.
func checkLegible(t *testing.T, name string, f *Figure) {
	t.Helper()
	if dir := os.Getenv("FIG_PICTURES"); dir != "" {
		if err := f.Save(filepath.Join(dir, name+".png")); err != nil {
			t.Error(err)
		}
	}
	all, page := blots(t, f)
	for i, a := range all {
		if a.Min.X < 0 || a.Min.Y < 0 || a.Max.X > page.Max.X || a.Max.Y > page.Max.Y {
			t.Errorf("%s: %.0f leaves the page", name, a.Rectangle)
			return
		}
		for _, b := range all[:i] {
			if a.owner != b.owner && overlap(a.Rectangle, b.Rectangle) {
				t.Errorf("%s: %.0f overlaps %.0f", name, a.Rectangle, b.Rectangle)
				return
			}
		}
	}
}

// kinds returns figures that hold legends, colour bars and a surface, and their spectrum.
func kinds(t *testing.T) ([]*Figure, *metro.Spectrum) {
	t.Helper()
	target := metro.Density(func(x, y float64) float64 { return math.Exp(-(x*x + y*y - x*y)) })
	run, c := sample(t, target, metro.Walk{Steps: 2000}), familyChain(t, catalogue.Valley(2, 1), 16)
	s := result(metro.Eigen(t.Context(), c, 6))(t)
	return []*Figure{
		Hist2D(run).Against(target), Mode(s, 1).Surface(), Cut(result(metro.Bottleneck(t.Context(), c))(t)),
		Scaling(result(metro.SweepN(t.Context(), []int{100, 110, 125, 200, 1000}, catalogue.Uniform(1).Target))(t)), Trace(run),
		Hist2D(run).LogY(), Hist(run).Against(target), Spectrum(s), Autocorrelation(run), Modes(s),
	}, s
}

func TestPanelsHaveRoomAtTheirDefaultSize(t *testing.T) {
	figures, s := kinds(t)
	for name, f := range map[string]*Figure{
		"mixed":  Panels(figures[:5]...).Columns(3),
		"nested": Panels(Mode(s, 1), Modes(s)),
		"four":   Panels(Mode(s, 1), Modes(s), Spectrum(s), Mode(s, 2)),
	} {
		checkLegible(t, name, f)
		sheet := result(f.fit())(t)
		for i, l := range sheet.plots {
			if room := l.room(); sheet.zoom != 1 || room.X < 100*px || room.Y < 90*px {
				t.Errorf("%s: plot %d has %.0f×%.0f pixels at a zoom of %.2f", name, i, room.X/px, room.Y/px, sheet.zoom)
			}
		}
	}
	checkLegible(t, "small", Modes(s).Resize(500, 330))
}

func TestNothingOverlapsAtAColumnsWidth(t *testing.T) {
	figures, s := kinds(t)
	line := func() *Figure { return Line(nil, ramp3).Named(longText).Line(nil, []float64{3, 2, 0}).Named("short") }
	figures = append(figures,
		line(), line().LegendAt("right"), line().LegendAt("top right"),
		Line(nil, []float64{1e-9, 1}).LogY().XLabel(longText).YLabel(longText).Title(longText),
		Field(paraboloid, 0, 8000, 0, 1000).Title(longText).YLabel("the second coordinate"),
		Line([]float64{1e-9, 1.0001e-9}, ramp3[:2]).Named("e^{-x^{2}} ∝ π").XLabel("x ∈ ℝ").YLabel("⟨E⟩").Title("∇U"),
		Panels(Mode(s, 1).Surface(), Spectrum(s)), Mode(s, 2).Surface().XLabel("the first coordinate").YLabel("the second coordinate"),
		Mode(s, 1).ViewFrom(130, 10), Mode(s, 1).ViewFrom(300, 60), Surface(math.Hypot, -1000, 1000, -1000, 1000),
	)
	for i, f := range figures {
		checkLegible(t, fmt.Sprintf("column-%c", 'a'+i), f.Resize(columnWidth, 250))
		for _, height := range []int{200, 330, 500} {
			checkLegible(t, fmt.Sprintf("height-%d-%c", height, 'a'+i), f.Resize(columnWidth, height))
		}
	}
}

func TestLongLabelsLeaveTheDataTheirRoom(t *testing.T) {
	line := func() *Figure { return Line([]float64{1, 1e9}, []float64{1, 1e9}).LogX().LogY() }
	short, long := look(t, line().XLabel("x").YLabel("y")), look(t, line().XLabel(longText).YLabel(longText))
	if lost := short.area.Size().Sub(long.area.Size()); lost.X > 20*px || lost.Y > px {
		t.Errorf("the labels take %v more", lost)
	}
	for _, name := range []string{longText, strings.Repeat("long", 50)} {
		if width := look(t, line().Named(name)).area.Size().X; width < 0.8*defaultWidth*px {
			t.Errorf("the legend leaves the data %.0f pixels", width/px)
		}
	}
}

func TestLegendAtMovesTheLegend(t *testing.T) {
	for place, at := range map[string][2]float64{"top left": {0, 1}, "top right": {1, 1}, "bottom left": {0, 0}, "bottom right": {1, 0}} {
		p := look(t, Field(paraboloid, -1, 1, -1, 1).ColorLim(-9, 0).Line([]float64{0, 0.1}, []float64{0, 0}).Named("name").LegendAt(place))
		x, y := 1.9*at[0]-0.95, 1.9*at[1]-0.95
		if p.at(x, y) != white || p.at(-x, y) == white || p.at(x, -y) == white {
			t.Errorf("the legend is not at the %s alone", place)
		}
	}
}

func TestShrunkenFiguresDrawTheirDataInPlace(t *testing.T) {
	f := Field(func(x, _ float64) float64 { return x }, -1, 1, -1, 1).Resize(140, 140)
	p, zoom := look(t, f), result(f.fit())(t).zoom
	p.area.Min, p.area.Max = p.area.Min.Scale(zoom), p.area.Max.Scale(zoom)
	if zoom == 1 || !blue(p.at(-0.9, 0.9)) || !red(p.at(0.9, -0.9)) || p.at(0, 1.15) != white {
		t.Errorf("at a zoom of %v the corners are %v and %v", zoom, p.at(-0.9, 0.9), p.at(0.9, -0.9))
	}
}
