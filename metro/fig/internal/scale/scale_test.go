package scale

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const huge, tiny = math.MaxFloat64, math.SmallestNonzeroFloat64

func TestExtentSeesOnlyFiniteValues(t *testing.T) {
	e := ExtentOf([]float64{math.NaN(), 3, math.Inf(1), -2, 0, 0.5, math.Inf(-1)})
	if e != (Extent{-2, 3, 0.5}) || e.Empty() || e.At(0.5) != 0.5 || e.String() != "from −2 to 3" {
		t.Errorf("got %#v, written %v", e, e)
	}
	if !ExtentOf([]float64{math.NaN()}).Empty() || ExtentOf([]float64{4}).String() != "equal to 4" {
		t.Error("the extent of no value or of one is wrong")
	}
}

func TestScalesHoldOnEveryRange(t *testing.T) {
	for i, c := range []struct{ got, want float64 }{
		{Linear{}.Normalize(2, 6, 3), 0.25},
		{Linear{}.Normalize(-huge, huge, huge/2), 0.75},
		{Linear{}.Normalize(-tiny, tiny, 0), 0.5},
		{Log{}.Normalize(1, 16, 2), 0.25},
		{Log{}.Normalize(0x1p-1070, 0x1p1022, 0x1p-24), 0.5},
		{Log{}.Normalize(1, 2, 0), math.Inf(-1)},
		{Lerp(-huge, huge, 0.5), 0},
		{Decimal(3, -1), 0.3},
		{RoundTo(0.012345, 2), 0.012},
		{RoundTo(996, 2), 1000},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
	if got := Log10(tiny); math.Abs(got+1074*math.Log10(2)) > 1e-12 {
		t.Errorf("log₁₀ 2⁻¹⁰⁷⁴ = %v", got)
	}
}

func TestPad(t *testing.T) {
	for _, c := range []struct {
		lo, hi       float64
		below, above bool
		want         [2]float64
	}{
		{0, 100, true, false, [2]float64{-4, 100}},
		{0, 100, false, true, [2]float64{0, 104}},
		{10, 10, false, false, [2]float64{9, 11}},
		{0, 0, false, false, [2]float64{-1, 1}},
		{-huge, huge, true, true, [2]float64{-huge, huge}},
	} {
		if lo, hi := Pad(c.lo, c.hi, c.below, c.above); [2]float64{lo, hi} != c.want {
			t.Errorf("%v: got %v to %v", c, lo, hi)
		}
	}
}

func TestSpacedAscendsBetweenExactEnds(t *testing.T) {
	if got := Spaced(1, 3, 4, false); !slices.Equal(got, []float64{1, 1.5, 2, 2.5, 3}) {
		t.Errorf("linear: %v", got)
	}
	if got := Spaced(1, 1000, 3, true); !floats.EqualApprox(got, []float64{1, 10, 100, 1000}, 1e-14) {
		t.Errorf("logarithmic: %v", got)
	}
	for _, r := range [][2]float64{{1, 1 + 0x1p-51}, {tiny, huge}, {tiny, 3 * tiny}} {
		for _, log := range []bool{false, true} {
			if x := Spaced(r[0], r[1], 99, log); !slices.IsSorted(x) || x[0] != r[0] || x[99] != r[1] {
				t.Errorf("%v, log %v: %v", r, log, x)
			}
		}
	}
}

func TestPadMakesANearlySymmetricRangeSymmetric(t *testing.T) {
	if lo, hi := Pad(-1.0000000001087195, 1.0000000001087197, true, true); lo != -hi {
		t.Errorf("the range is [%v, %v]", lo, hi)
	}
}
