package polyline

import (
	"math"
	"reflect"
	"testing"
)

func identity(x, y float64) Point { return Point{x, y} }

func TestClip(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		x, y []float64
		want [][]Point
	}{
		"across":      {[]float64{-10, 20}, []float64{0, 7.5}, [][]Point{{{0, 2.5}, {10, 5}}}},
		"out and in":  {[]float64{2, 4, 6}, []float64{4, 12, 4}, [][]Point{{{2, 4}, {3, 8}}, {{5, 8}, {6, 4}}}},
		"by a corner": {[]float64{-3, 1}, []float64{1, -3}, nil},
		"gaps":        {[]float64{1, 3, 4, 5}, []float64{1, 1, nan, 2}, [][]Point{{{1, 1}, {3, 1}}, {{5, 2}}}},
		"far end":     {[]float64{1, 0x1p600}, []float64{1, 0x1p599}, [][]Point{{{1, 1}, {10, 5.5}}}},
		"thinned":     {[]float64{0, 0.25, 0.5, 1, 1.25}, []float64{1, 1, 1, 1, 1}, [][]Point{{{0, 1}, {1, 1}, {1.25, 1}}}},
	} {
		if got := (Rect{10, 8}).Clip(c.x, c.y, identity); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestContains(t *testing.T) {
	for p, want := range map[Point]bool{{0, 0}: true, {10 + 1e-9, 8}: true, {10.01, 1}: false, {1, 9}: false, {1, math.NaN()}: false} {
		if (Rect{10, 8}).Contains(p) != want {
			t.Errorf("%v: want %v", p, want)
		}
	}
}
