package catalogue_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"metrolab/metro"
	"metrolab/metro/catalogue"
)

// exponent returns log₂ of the ratio of the gaps at n and 2n.
func exponent(t *testing.T, f catalogue.Family, n int) float64 {
	t.Helper()
	var logs [2]float64
	for k := range logs {
		c, err := metro.Grid(t.Context(), n<<k, f.Target(n<<k))
		if err != nil {
			t.Fatal(err)
		}
		if logs[k], err = metro.LogGap(t.Context(), c); err != nil {
			t.Fatal(err)
		}
	}
	return (logs[0] - logs[1]) / math.Ln2
}

func TestFamiliesHaveTheirOrders(t *testing.T) {
	for _, test := range []struct {
		dim, n    int
		tolerance float64
	}{{1, 4096, 0.03}, {2, 64, 0.15}} {
		for _, f := range catalogue.All(test.dim) {
			want := f.Power
			if f.OverLog {
				want += math.Log2(math.Log(2*float64(test.n)) / math.Log(float64(test.n)))
			}
			if got := exponent(t, f, test.n); !(math.Abs(got-want) <= test.tolerance) {
				t.Errorf("%v: the exponent is %.3f, want %.3f", f, got, want)
			}
		}
	}
}

// The exponents were measured by another program, to two decimals.
func TestExponentsEqualIndependentMeasurements(t *testing.T) {
	for _, test := range []struct {
		family catalogue.Family
		want   float64
	}{
		{catalogue.SmoothExponential(2), 1.96}, {catalogue.LatticeExponential(2), 0.02}, {catalogue.Cone(3), 0.48},
		{catalogue.NarrowGaussian(2), 0.91}, {catalogue.Ridge(), 2.03}, {catalogue.PowerPeak(2, 4), 1.93},
		{catalogue.TwoPeaks(1, 1), 2.19}, {catalogue.TwoPeaks(2, 2), 2.31}, {catalogue.TwoPeaks(3, 4), 2.87},
		{catalogue.Valley(2, 1), 2.19}, {catalogue.Valley(3, 3), 3.71}, {catalogue.ObliqueValley(), 2.95},
		{catalogue.AsymmetricValley(2, 1, 3), 2.14}, {catalogue.PointValley(2, 4), 2.01},
		{catalogue.DoubleWell(2, 8), 1.89}, {catalogue.MuellerBrown(10), 1.89},
	} {
		if got := exponent(t, test.family, []int{512, 48, 12}[test.family.Dim-1]); !(math.Abs(got-test.want) <= 0.006) {
			t.Errorf("%v: the exponent is %.3f, want %.2f", test.family, got, test.want)
		}
	}
}

func TestTheValleyChangesItsOrderAtOne(t *testing.T) {
	for a, want := range map[float64]float64{0.25: 2, 0.5: 2, 1.5: 2.5, 2: 3, 3: 4} {
		f := catalogue.Valley(1, a)
		s, err := metro.SweepN(t.Context(), []int{4096, 1024, 2048}, f.Target)
		if err != nil {
			t.Fatal(err)
		}
		for _, slope := range []float64{s.LowerSlope, s.Slope, s.UpperSlope, -f.Power} {
			if !(math.Abs(slope+want) <= 0.03) {
				t.Errorf("%v: want slopes of %v, got\n%v", f, -want, s.Summary())
			}
		}
	}
}

func TestTheDoubleWellFollowsKramers(t *testing.T) {
	const n = 512
	s, err := metro.SweepKT(t.Context(), n, []float64{0.025, 0.05, 0.1}, catalogue.DoubleWell(1, 1).Tempered(n))
	if err != nil {
		t.Fatal(err)
	}
	for k, kT := range s.Values {
		kramers := math.Sqrt(128*64) * math.Exp(-1/kT) / (2 * math.Pi * n * n * kT)
		if ratio := kramers / s.Bounds[k].Gap; !(ratio > 1.04 && ratio < 1.07) {
			t.Errorf("at kT = %v Kramers' formula is %v of the gap", kT, ratio)
		}
	}
	if !(math.Abs(s.Slope+0.955) < 0.005) { // the barrier of 1, less the slope of log(1/kT)
		t.Errorf("the slope is %v", s.Slope)
	}
}

func TestWhichPathsHaveTheRightOrder(t *testing.T) {
	for _, test := range []struct {
		family catalogue.Family
		n      int
		paths  metro.Paths
		want   float64 // bound over gap, from another program
	}{
		{catalogue.Uniform(2), 48, metro.Paths{Weights: metro.ConstantWeights()}, 0.41},
		{catalogue.Valley(2, 2), 48, metro.Paths{Weights: metro.OptimisedWeights(30)}, 0.87},
		{catalogue.Cone(2), 48, metro.Paths{Weights: metro.OptimisedWeights(30)}, 0.36},
		{catalogue.Ridge(), 24, metro.Paths{Route: metro.StraightPaths()}, 0.86},
	} {
		c, err := metro.Grid(t.Context(), test.n, test.family.Target(test.n))
		if err != nil {
			t.Fatal(err)
		}
		b, err := metro.PathBound(t.Context(), c, test.paths)
		if err != nil {
			t.Fatal(err)
		}
		if gap, err := metro.Gap(t.Context(), c); err != nil || !(math.Abs(b.Value/gap-test.want) <= 0.01) {
			t.Errorf("%v: the bound is %.3f of the gap, want %v (%v)", test.family, b.Value/gap, test.want, err)
		}
	}
}

func ExampleValley() {
	valley := catalogue.Valley(1, 2)
	s, err := metro.SweepN(context.Background(), []int{256, 512, 1024}, valley.Target)
	if err != nil {
		panic(err)
	}
	fmt.Println(valley)
	fmt.Printf("measured: N^%.1f\n", s.Slope)
	// Output:
	// valley, a = 2 in 1-D: log F = a log(1 + N|s|), with a gap of order N^-3
	// measured: N^-3.0
}
