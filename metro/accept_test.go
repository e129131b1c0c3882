package metro_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"metrolab/metro"
)

func TestAcceptHasTheBoltzmannProbability(t *testing.T) {
	const trials = 200_000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ dE, kT float64 }{{2, 1}, {0.1, 1}, {1, 4}, {3, 0.5}, {4.14e-21, 4.14e-21}} {
		accepted := 0.0
		for range trials {
			if metro.Accept(c.dE, c.kT, rng) {
				accepted++
			}
		}
		p := math.Exp(-c.dE / c.kT)
		if got := accepted / trials; math.Abs(got-p) > 4*math.Sqrt(p*(1-p)/trials) {
			t.Errorf("Accept(%v, %v) has frequency %v, want %v", c.dE, c.kT, got, p)
		}
	}
}

func TestAcceptComparesOneUniformWithTheExponential(t *testing.T) {
	rng, twin := rand.New(rand.NewPCG(5, 6)), rand.New(rand.NewPCG(5, 6))
	for dE := 1e-18; dE < 1000; dE *= 1.0002 {
		if got, want := metro.Accept(dE, 2, rng), twin.Float64() < math.Exp(-dE/2); got != want {
			t.Fatalf("Accept(%v, 2) = %v", dE, got)
		}
	}
}

// A fixedSource always gives the same bits.
type fixedSource uint64

func (s fixedSource) Uint64() uint64 { return uint64(s) }

func TestAcceptIsCertainAtItsLimits(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		dE, kT float64
		want   bool
	}{
		{0, 0, true}, {-1, 0, true}, {5e-324, 0, false}, {inf, 0, false}, {1, math.Copysign(0, -1), false},
		{0, 1, true}, {-inf, 1, true}, {inf, 1, false}, {1000, 1, false}, {1e300, inf, true}, {inf, inf, false},
	} {
		for _, bits := range []fixedSource{0, math.MaxUint64} { // the least and the greatest uniform number
			if got := metro.Accept(c.dE, c.kT, rand.New(bits)); got != c.want {
				t.Errorf("Accept(%v, %v) with bits %#x = %v", c.dE, c.kT, bits, got)
			}
		}
	}
}

// wantPanicWith checks that f panics with a message that contains want.
func wantPanicWith(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panic %q, want one with %q", got, want)
		}
	}()
	f()
}

func TestAcceptNamesMisuse(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	wantPanicWith(t, "kT = -1", func() { metro.Accept(-1, -1, rng) })
	wantPanicWith(t, "kT = NaN", func() { metro.Accept(1, math.NaN(), rng) })
	wantPanicWith(t, "dE = NaN", func() { metro.Accept(math.NaN(), 1, rng) })
	wantPanicWith(t, "nil generator", func() { metro.Accept(1, 1, nil) })
}

func ExampleAccept() {
	rng := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 1_000_000 {
		if metro.Accept(2, 1, rng) {
			accepted++
		}
	}
	fmt.Printf("%.1f%%\n", float64(accepted)/10_000)
	// Output: 13.5%
}
