package marginal

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

func window(lo, hi float64) Window {
	e := scale.ExtentOf([]float64{lo, hi})
	return Window{e, e}
}

func TestAGaussianHasItsMarginalsAndContours(t *testing.T) {
	target := metro.LogDensity(func(x, y float64) float64 { return 900 - x*x/2 - (y-5)*(y-5)/8 })
	windows := []Window{window(-4, 4), window(-3, 13)}
	laws, masses, err := Integrate(target, windows)
	if err != nil || math.Abs(floats.Sum(masses)-1) > 1e-9 {
		t.Fatal(floats.Sum(masses), err)
	}
	for axis, want := range []distuv.Normal{{Sigma: 1}, {Mu: 5, Sigma: 2}} {
		for _, log := range []bool{false, true} {
			x, density := laws[axis].Curve(windows[axis].Shown, log)
			if len(x) < 100 || log != (x[0] > 0) {
				t.Fatalf("axis %d, log %v: the curve has the points %v", axis, log, x)
			}
			for i := range x {
				if math.Abs(density[i]-want.Prob(x[i])) > 1e-3 {
					t.Fatalf("axis %d, log %v: the density at %v is %v, want %v", axis, log, x[i], density[i], want.Prob(x[i]))
				}
			}
		}
	}
	// The ellipse of Mahalanobis radius r holds 1 - exp(-r²/2).
	joint, radius := NewJoint(laws, masses, 1, 0), math.Sqrt(-2*math.Log(0.1))
	across, up := joint.Contour(joint.Level(0.9))
	if len(across) == 0 {
		t.Fatal("there is no contour")
	}
	for i := range across {
		if got := math.Hypot((across[i]-5)/2, up[i]); math.Abs(got/radius-1) > 0.01 {
			t.Fatalf("the contour around 90%% has radius %v, want %v", got, radius)
		}
	}
}

func TestTheCurveReachesMassBeyondTheDraws(t *testing.T) {
	w := window(-1, 1)
	laws, _, err := Integrate(metro.Density(func(x float64) float64 { return distuv.UnitNormal.Prob(x) + distuv.UnitNormal.Prob(x-30) }), []Window{w})
	if err != nil {
		t.Fatal(err)
	}
	// Each half falls to 0.5% of its peak at 3.26 from its mean.
	if x, density := laws[0].Curve(w.Shown, false); math.Abs(x[0]+3.26) > 0.1 || math.Abs(x[len(x)-1]-33.26) > 0.1 || math.Abs(slices.Max(density)-0.1995) > 1e-3 {
		t.Errorf("the curve runs from %v to %v, and up to %v", x[0], x[len(x)-1], slices.Max(density))
	}
}

func TestTargetsThatCannotBeNormalised(t *testing.T) {
	constant := func(v float64) metro.Target { return metro.Density(func(float64) float64 { return v }) }
	for want, target := range map[string]metro.Target{
		"does not decay along x": constant(1), "are outside": constant(1).On(5, 6), "is zero": constant(0), "NaN at": constant(math.NaN()),
	} {
		if _, _, err := Integrate(target, []Window{window(0, 1)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
