package fig

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"metrolab/metro"
	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
)

func twoWells(kT float64) metro.Target {
	return metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + (y-x/3)*(y-x/3) }, kT).On(-1.6, 1.6, -1.6, 1.6)
}

func twoWellLevels(t testing.TB) *metro.Branches {
	t.Helper()
	b, err := metro.Levels(t.Context(), scale.Spaced(0.2, 2, 20, false), 6, func(kT float64) *metro.Chain {
		return spectrum(t, 12, 1, twoWells(kT)).Chain
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// BenchmarkScreen times a frame of 800×440 pixels, from a spectrum to the PNG. The peer draws the map
// alone with gonum/plot's own heat map and image/png.
func BenchmarkScreen(b *testing.B) {
	levels := twoWellLevels(b)
	walkers, random := make([]float64, 1000), rand.New(rand.NewPCG(1, 2))
	for i := range walkers {
		walkers[i] = random.NormFloat64() / 2
	}
	for _, n := range []int{128, 256} {
		s := spectrum(b, n, 6, twoWells(1))
		beside := func(f, other *Figure) *Figure { return Panels(f, other).Widths(5, 3).Resize(800, 440) }
		frame := func(name string, draw func(i float64) (*Screen, error)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for i := 0.0; b.Loop(); i++ {
					screen, err := draw(i)
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(len(screen.PNG))/1000, "kB")
				}
			})
		}
		redraw := func(name string, v View, look func(i float64) Look) {
			whole, err := beside(ModeView(s, 3, v), Ladder(s, 3)).Screen(nil)
			if err != nil {
				b.Fatal(err)
			}
			frame(name, func(i float64) (*Screen, error) { return whole.Redraw(map[string]Look{whole.Regions[0].Key: look(i)}) })
		}
		frame("ladder", func(float64) (*Screen, error) { return beside(ModeView(s, 3, View{}), Ladder(s, 3)).Screen(nil) })
		frame("levels", func(float64) (*Screen, error) { return beside(ModeView(s, 3, View{}), Levels(levels)).Screen(nil) })
		frame("nodes", func(float64) (*Screen, error) {
			return beside(ModeView(s, 3, View{Show: NodalLine}), Ladder(s, 3)).Screen(nil)
		})
		frame("walkers", func(float64) (*Screen, error) {
			return beside(ModeView(s, 3, View{}).Overlay(walkers[:500], walkers[500:]), Ladder(s, 3)).Screen(nil)
		})
		redraw("zoom", View{}, func(i float64) Look {
			x := math.Sin(i) / 2
			return Look{X: [2]float64{x - 0.5, x + 0.5}, Y: [2]float64{0, 1}}
		})
		redraw("turn", View{Surface: true}, func(i float64) Look { return Look{Turned: true, Azimuth: 7 * i, Elevation: 35} })
		frame("peer", func(float64) (*Screen, error) {
			p := plot.New()
			heat := plotter.NewHeatMap(gridXYZ{&Mode(s, 3).cells.Field}, palette.Heat(255, 1))
			heat.Rasterized = true
			p.Add(heat)
			c := vgimg.NewWith(vgimg.UseWH(800*px, 440*px), vgimg.UseDPI(raster.ScreenDPI))
			p.Draw(draw.Crop(draw.New(c), 0, -300*px, 0, 0))
			var file bytes.Buffer
			err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, c.Image())
			return &Screen{PNG: file.Bytes()}, err
		})
	}
}

// gridXYZ is a field as gonum/plot takes one.
type gridXYZ struct{ g *field.Field }

func (g gridXYZ) Dims() (columns, rows int) { return g.g.NX, g.g.NY }
func (g gridXYZ) Z(i, j int) float64        { return g.g.Values[j*g.g.NX+i] }
func (g gridXYZ) X(i int) float64           { return g.g.Along(0, float64(i)+0.5) }
func (g gridXYZ) Y(j int) float64           { return g.g.Along(1, float64(j)+0.5) }
