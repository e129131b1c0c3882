package field

import (
	"slices"
	"testing"

	"gonum.org/v1/plot"

	"metrolab/metro/fig/internal/scale"
)

func TestAlongEqualAndUnequalCells(t *testing.T) {
	g := Field{NX: 4, NY: 2, X: scale.Extent{Lo: 2, Hi: 10}, Edges: [2][]float64{1: {1, 10, 100}}}
	if got := []float64{g.Along(0, 0.5), g.Along(0, 4), g.Along(1, 0.5), g.Along(1, 1.5), g.Along(1, 2)}; !slices.Equal(got, []float64{3, 10, 5.5, 55, 100}) {
		t.Errorf("got %v", got)
	}
}

func TestCellsUnderDots(t *testing.T) {
	for name, c := range map[string]struct {
		cells int
		axis  plot.Axis
		want  []Range
	}{
		"large cells": {2, plot.Axis{Max: 1, Scale: scale.Linear{}}, []Range{{0, 1}, {0, 1}, {1, 2}, {1, 2}}},
		"small cells": {12, plot.Axis{Max: 1, Scale: scale.Linear{}}, []Range{{0, 3}, {3, 6}, {6, 9}, {9, 12}}},
		"wider axis":  {2, plot.Axis{Max: 2, Scale: scale.Linear{}}, []Range{{0, 1}, {1, 2}, {}, {}}},
		"inverted":    {2, plot.Axis{Max: 1, Scale: plot.InvertedScale{Normalizer: scale.Linear{}}}, []Range{{1, 2}, {1, 2}, {0, 1}, {0, 1}}},
		"logarithmic": {2, plot.Axis{Min: 1.0 / 16, Max: 1, Scale: scale.Log{}}, []Range{{0, 1}, {0, 1}, {0, 1}, {1, 2}}},
	} {
		g := Field{NX: c.cells, X: scale.Extent{Hi: 1}}
		if got := g.CellsUnder(4, 0, &c.axis); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
