package fig

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro"
	"metrolab/metro/fig/internal/raster"
)

var (
	nan, inf = math.NaN(), math.Inf(1)
	white    = color.RGBA{0xff, 0xff, 0xff, 0xff}
	ramp3    = []float64{1, 2, 3}
)

// A picture is a drawn figure in which a test can look up the colour at a data point.
type picture struct {
	*image.RGBA
	area draw.Canvas
	plot *plot.Plot
}

// Plot records where the data were drawn.
func (p *picture) Plot(c draw.Canvas, plot *plot.Plot) { p.area, p.plot = c, plot }

// look draws a figure of one plot.
func look(t *testing.T, f *Figure) *picture {
	t.Helper()
	if err := f.Err(); err != nil {
		t.Fatal(err)
	}
	p := new(picture)
	f.Plot().Add(p)
	var err error
	if p.RGBA, err = f.Image(); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *picture) at(x, y float64) color.RGBA {
	toX, toY := p.plot.Transforms(&p.area)
	return p.RGBAAt(int(toX(x)/px*raster.ScreenDots), p.Rect.Dy()-1-int(toY(y)/px*raster.ScreenDots))
}

// blue reports whether c is the first series' colour, or a tint of it.
func blue(c color.RGBA) bool { return int(c.B) > int(c.R)+40 }
func red(c color.RGBA) bool  { return int(c.R) > int(c.B)+40 }

// gallery holds one of each thing that is drawn.
func gallery() *Figure {
	noise := make([]float64, 5000)
	for i := range noise {
		noise[i] = math.Sin(float64(i * i))
	}
	return Panels(
		Line(ramp3, ramp3).Named("λ₁ < x^{-2}").Scatter(ramp3, ramp3).Curve(math.Sqrt, 1, 100).Dashed().LogX().LogY().YLabel("φ"),
		HeatMap(mat.NewDense(2, 2, []float64{nan, inf, -1, 1})),
		Hist(noise),
		Line(nil, noise).Scatter(nil, noise),
	).Title("Gallery").Resize(640, 400)
}

func TestPNGIsTheImageAtTwiceTheSize(t *testing.T) {
	f := gallery().Resize(601, 403)
	data, err := f.PNG()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := f.Image()
	if w, h := f.Size(); w != 601 || h != 403 || decoded.Bounds() != image.Rect(0, 0, 1202, 806) {
		t.Errorf("size %d×%d, PNG %v", w, h, decoded.Bounds())
	}
	if !want.Opaque() || !bytes.Equal(decoded.(*image.RGBA).Pix, want.Pix) {
		t.Error("the PNG is not the opaque image")
	}
}

func TestSameInputGivesSameBytes(t *testing.T) {
	for name, encode := range map[string]func(*Figure) ([]byte, error){"PNG": (*Figure).PNG, "SVG": (*Figure).SVG, "PDF": (*Figure).PDF} {
		want, err := encode(gallery())
		if err != nil {
			t.Fatal(err)
		}
		shared := gallery()
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() {
				if got, err := encode(shared); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s differs between drawings (error %v)", name, err)
				}
			})
		}
		wg.Wait()
	}
}

func TestNothingIsClippedAtTheEdge(t *testing.T) {
	long := strings.Repeat("a long title ", 12)
	for i, f := range []*Figure{
		gallery(),
		Line([]float64{-1e-9, 1e-9}, []float64{-123456, 1}).Title(long).XLabel("gy").YLabel("gy").Named("a name"),
		HeatMap(mat.NewDense(1, 2, []float64{-2e-100, 2e-100})).Title(long),
	} {
		img, err := f.Image()
		if err != nil {
			t.Fatal(err)
		}
		inner := img.Rect.Inset(2)
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				if !image.Pt(x, y).In(inner) && img.RGBAAt(x, y) != white {
					t.Fatalf("figure %d has ink at (%d, %d)", i, x, y)
				}
			}
		}
	}
}

func TestSVGIsWellFormedAndNeedsNoFonts(t *testing.T) {
	data, err := gallery().SVG()
	if err != nil {
		t.Fatal(err)
	}
	elements := map[string]int{}
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok {
			elements[start.Name.Local]++
		}
	}
	// The images are the heat map, its colour bar and the two dense series.
	if elements["text"] != 0 || elements["image"] != 4 || bytes.Count(data, []byte("data:image/png;")) != 4 {
		t.Errorf("elements %v", elements)
	}
}

func TestPDFIndexPointsAtItsObjects(t *testing.T) {
	data, err := gallery().PDF()
	if err != nil {
		t.Fatal(err)
	}
	at := func(digits []byte) []byte {
		offset, _ := strconv.Atoi(string(digits))
		return data[offset:]
	}
	table := at(regexp.MustCompile(`startxref\n(\d+)\n%%EOF\n$`).FindSubmatch(data)[1])
	entries := regexp.MustCompile(`(\d{10}) 00000 n \n`).FindAllSubmatch(table, -1)
	if !bytes.HasPrefix(table, fmt.Appendf(nil, "xref\n0 %d\n", len(entries)+1)) || !bytes.Contains(data, []byte("/MediaBox [0 0 480.000 300.000]")) {
		t.Fatalf("bad page size or index:\n%s", table)
	}
	for i, entry := range entries {
		if !bytes.HasPrefix(at(entry[1]), fmt.Appendf(nil, "%d 0 obj", i+1)) {
			t.Errorf("object %d is not where the index says", i+1)
		}
	}
}

func TestSave(t *testing.T) {
	dir, f := t.TempDir(), Line(nil, ramp3)
	for name, magic := range map[string]string{"a.png": "\x89PNG", "a.SVG": "<?xml", "a.pdf": "%PDF"} {
		path := filepath.Join(dir, name)
		if err := f.Save(path); err != nil {
			t.Fatal(err)
		}
		if Line(nil, nil).Save(path) == nil {
			t.Error("saved a figure with an error")
		}
		if data, _ := os.ReadFile(path); !bytes.HasPrefix(data, []byte(magic)) {
			t.Errorf("%s does not begin with %q", name, magic)
		}
	}
	if err := f.Save(filepath.Join(dir, "a.gif")); err == nil || !strings.Contains(err.Error(), ".png, .svg or .pdf") {
		t.Errorf("unknown format: %v", err)
	}
	if err := f.Save(filepath.Join(dir, "none", "a.png")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing folder: %v", err)
	}
}

func TestBadInputIsReportedWhenDrawn(t *testing.T) {
	line := func() *Figure { return Line(nil, ramp3) }
	panicky := plot.New()
	panicky.Y.Scale = plot.LogScale{}
	flat := metro.Density(func(float64) float64 { return 1 })
	for _, c := range []struct {
		figure *Figure
		want   string
	}{
		{nil, "nil or zero"},
		{new(Figure).Title("t").LogX(), "nil or zero"},
		{Line(ramp3, ramp3[:2]).Resize(1, 1), "3 values of x and 2 of y"},
		{Scatter(nil, nil), "no points"},
		{Line(nil, []float64{nan, inf}), "no finite point"},
		{Curve(nil, 0, 1), "nil function"},
		{Curve(math.Sin, 1, 0), "range 1 to 0"},
		{Field(nil, 0, 1, 0, 1), "nil function"},
		{Field(math.Hypot, 0, 1, 0, inf), "range 0 to +Inf"},
		{line().XLim(0, nan), "XLim got the range 0 to NaN"},
		{Line(nil, []float64{-2, -1}).LogY(), "from -2 to -1; drop LogY"},
		{line().LogX().XLim(0, 1), "give XLim a positive range"},
		{line().Resize(1e6, 200), "1000000×200"},
		{line().Title(strings.Repeat("long\n", 50)), "640×400 pixels has no room for data"},
		{line().LegendAt("left"), `place "left"; give one of "right", "below"`},
		{line().Legend("a", "b"), "2 names for 1 series"},
		{line().Color(nil), "Color got nil"},
		{New().Named("a"), "no series"},
		{line().ColorLim(0, 1), "needs a heat map"},
		{line().Bins(3), "needs a histogram"},
		{line().Against(flat), "needs a histogram"},
		{line().Columns(2), "needs panels"},
		{line().Panel(1), "no panel 1"},
		{Panels(), "0 figures"},
		{Panels(line(), nil), "panel 2 is nil"},
		{Panels(line(), Line(nil, nil)), "(panel 2)"},
		{Panels(line()).Columns(0), "0 columns"},
		{Panels(line()).Line(nil, ramp3), "Panel(0)"},
		{HeatMap(nil), "nil matrix"},
		{HeatMap((*mat.Dense)(nil)), "nil matrix"},
		{HeatMap(new(mat.Dense)), "0×0"},
		{Hist([]float64{nan}), "no finite one"},
		{Hist((*metro.Run)(nil)), "make one with Sample"},
		{Hist(ramp3).Bins(0), "0 bins"},
		{Hist(ramp3).Against(metro.Target{}), "target is empty"},
		{Hist(ramp3).Against(flat), "does not decay"},
		{Hist(ramp3).Against(flat.On(10, 11)), "outside"},
		{Hist(ramp3).Against(metro.Density(math.Hypot)), "2-D target for 1-D draws"},
		{Hist(ramp3).Against(metro.Density(func(float64) float64 { return 0 })), "is zero"},
		{Hist(ramp3).Against(metro.Density(func(float64) float64 { return nan })), "NaN at"},
		{Hist(ramp3).Against(metro.Boltzmann(math.Abs, 0)), "kT = 0"},
		{Mode(nil, 1), "Eigen"},
		{Modes(new(metro.Spectrum)), "Eigen"},
		{FromPlot(nil), "plot is nil"},
		{FromPlot(panicky), "greater than 0 for a log scale"},
	} {
		if data, err := c.figure.PNG(); data != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want one with %q", err, c.want)
		}
		if err := c.figure.Err(); err != nil && c.figure.String() != err.Error() {
			t.Errorf("described as %q despite %v", c.figure, err)
		}
	}
}

func TestFromPlotDrawsAndLeavesThePlotAlone(t *testing.T) {
	p := plot.New()
	p.Title.Text = "10⁻⁹"
	line, err := plotter.NewLine(plotter.XYs{{X: 0, Y: 5}, {X: 2, Y: 5}})
	if err != nil {
		t.Fatal(err)
	}
	line.Color, line.Width = seriesColors[0], vg.Points(2)
	p.Add(line)
	if !blue(look(t, FromPlot(p)).at(1, 5)) {
		t.Error("the line is missing")
	}
	if p.Title.Text != "10⁻⁹" || p.Y.Min != 5 || p.BackgroundColor == nil {
		t.Error("drawing changed the plot")
	}
}

func TestRangesSetThroughThePlotAreKept(t *testing.T) {
	f := Line(nil, ramp3)
	f.Plot().Y.Min = -7
	if y := look(t, f).plot.Y; y.Min != -7 || y.Max <= 3 {
		t.Errorf("y runs from %v to %v", y.Min, y.Max)
	}
}

func TestPanelsLineUp(t *testing.T) {
	top, bottom := Line(nil, ramp3), Line(nil, []float64{-1e-9, 1e-9}).YLabel("y").Named("name")
	var a, b picture
	top.Plot().Add(&a)
	bottom.Plot().Add(&b)
	if _, err := Panels(top, bottom).Columns(1).Image(); err != nil {
		t.Fatal(err)
	}
	if math.Abs(float64(a.area.Min.X-b.area.Min.X))+math.Abs(float64(a.area.Max.X-b.area.Max.X)) > 0.5 || a.area.Min.Y <= b.area.Max.Y {
		t.Errorf("data areas %v and %v", a.area.Rectangle, b.area.Rectangle)
	}
}
