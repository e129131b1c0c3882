package fig

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/fig/internal/colormap"
)

func TestHeatMapColoursEachCell(t *testing.T) {
	p := look(t, HeatMap(mat.NewDense(2, 3, []float64{-1, 0, 4, nan, inf, -inf})))
	r := colormap.Diverging()
	for i, want := range []color.RGBA{r.At(0.375), r.At(0.5), r.At(1), colormap.Missing, r.At(1), r.At(0)} {
		for _, offset := range []float64{-0.48, 0, 0.48} { // cells are sharp up to their edges
			if got := p.at(float64(i%3)+offset, float64(i/3)+offset); got != want {
				t.Errorf("entry %d at offset %v is %v, want %v", i, offset, got, want)
			}
		}
	}
	if size := p.area.Size(); math.Abs(float64(size.X/size.Y)-1.5) > 0.005 || p.plot.Y.Norm(0) < p.plot.Y.Norm(1) {
		t.Errorf("cells are not square in %v, or row 0 is not on top", size)
	}
	if middle := r.At(0.5); !blue(r.At(0)) || !red(r.At(1)) || middle.R != middle.B {
		t.Error("the scale does not run from blue through neutral to red")
	}
}

func TestConstantFieldsAreFilled(t *testing.T) {
	for v, want := range map[float64]color.RGBA{
		0: colormap.Diverging().At(0.5), 4: colormap.Sequential().At(0.5), -1e300: colormap.Sequential().At(0.5), inf: colormap.Diverging().At(1), nan: colormap.Missing,
	} {
		if got := look(t, HeatMap(mat.NewDense(1, 1, []float64{v}))).at(0, 0); got != want {
			t.Errorf("a field of %v is %v, want %v", v, got, want)
		}
	}
}

func filled(n int, f func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 { return f(i, j) }, m)
	return m
}

func TestCellsSmallerThanADotAreAveraged(t *testing.T) {
	p := look(t, HeatMap(filled(2048, func(i, j int) float64 {
		if i < 1024 {
			return 1
		}
		return float64((i+j)%2*2 - 1)
	})))
	for j := 10.0; j < 2040; j += 37 {
		if solid, chequered := p.at(j, 500), p.at(j, 1500); solid != colormap.Diverging().At(1) || min(chequered.R, chequered.B) < 200 {
			t.Fatalf("column %v: %v and %v", j, solid, chequered)
		}
	}
}

func TestFieldFollowsItsLimits(t *testing.T) {
	p := look(t, Field(func(x, y float64) float64 { return x - 2*y }, 0, 4, 0, 1).XLim(1, 5).ColorLim(-0.5, 0.5))
	if p.at(3, 0.5) != colormap.Diverging().At(1) || p.at(1.1, 0.9) != colormap.Diverging().At(0) || p.at(4.5, 0.5) != white {
		t.Errorf("colours %v, %v, %v", p.at(3, 0.5), p.at(1.1, 0.9), p.at(4.5, 0.5))
	}
}

func BenchmarkHeatMap(b *testing.B) {
	for _, n := range []int{256, 2048} {
		m := filled(n, func(i, j int) float64 { return math.Sin(9 * float64(i*j) / float64(n*n)) })
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := HeatMap(m).PNG(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
