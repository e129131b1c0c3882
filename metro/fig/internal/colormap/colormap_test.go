package colormap

import (
	"image/color"
	"math"
	"slices"
	"testing"
)

func TestMapsHaveColorBrewersColours(t *testing.T) {
	for i, c := range []struct {
		got  color.RGBA
		want uint32
	}{
		{Diverging().At(0), 0x053061}, {Diverging().At(0.5), 0xf7f7f7}, {Diverging().At(1), 0x67001f},
		{Sequential().At(0), 0x081d58}, {Sequential().At(0.5), 0x41b6c4}, {Sequential().At(1), 0xffffd9},
		{WhiteToBlue().At(0), 0xffffff}, {WhiteToBlue().At(1), 0x053061}, {Sequential().At(math.NaN()), 0x909090},
	} {
		if c.got != (color.RGBA{uint8(c.want >> 16), uint8(c.want >> 8), uint8(c.want), 0xff}) {
			t.Errorf("case %d: got %v, want #%06x", i, c.got, c.want)
		}
	}
}

func TestFitDivergesWhenBothSignsOccur(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		values []float64
		want   Scale
	}{
		{[]float64{-1, 4, math.NaN()}, Scale{Lo: -4, Hi: 4, Map: Diverging(), Least: -1, Most: 4}},
		{[]float64{2, 4, -inf}, Scale{Lo: 2, Hi: 4, Map: Sequential(), Least: -inf, Most: 4}},
		{[]float64{10}, Scale{Lo: 9, Hi: 11, Map: Sequential(), Least: 10, Most: 10}},
		{[]float64{0}, Scale{Lo: -1, Hi: 1, Map: Diverging()}},
		{[]float64{inf}, Scale{Lo: -1, Hi: 1, Map: Diverging(), Least: inf, Most: inf}},
	} {
		if got := Fit(c.values); got != c.want {
			t.Errorf("%v: got %+v, want %+v", c.values, got, c.want)
		}
	}
}

func TestPositionIsClampedToTheScale(t *testing.T) {
	linear, log := Scale{Lo: 1, Hi: 5}, Scale{Lo: 1, Hi: 16, Log: true}
	got := []float64{linear.Position(2), linear.Position(math.Inf(1)), log.Position(8), log.Position(-3)}
	if !slices.Equal(got, []float64{0.25, 1, 0.75, 0}) || !math.IsNaN(linear.Position(math.NaN())) {
		t.Errorf("positions %v", got)
	}
}
