package metro_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"metrolab/metro"
)

// The chains are cold enough to have lulls, which the eigenvalues mark out.
func TestLawAtAgreesWithTheKernelInLogarithms(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 1))
	for trial := range *chainsPerFamily {
		c := smallChain(t, rng, logUniform(rng, 1, 200))
		live := liveStates(c)
		s := succeed(metro.Eigen(t.Context(), c, rng.IntN(len(live))))(t)
		doublings, times := []int{0}, []float64{1}
		for len(times) < 6 {
			next := doublings[len(times)-1] + rng.IntN(1+rng.IntN(60))
			doublings, times = append(doublings, next), append(times, math.Ldexp(1, next))
		}
		r := succeed(metro.Relax(t.Context(), s, times))(t)
		for _, k := range rng.Perm(len(times)) {
			want := logKernel(c, doublings[k], false)
			for _, x := range live {
				got, miss := succeed(metro.LawAt(t.Context(), r, x, k))(t), 0.0
				for _, y := range live {
					miss += math.Abs(got.Values[y]-math.Exp(want[x][y])) / 2
				}
				if !(miss <= 1e-10) {
					t.Errorf("trial %d, %v: off by %.1e from %d at 2^%d", trial, c, miss, x, doublings[k])
				}
			}
		}
	}
}

func TestRelaxRefusesBadInput(t *testing.T) {
	c := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: []float64{1, 1, 0}}))(t)
	s := succeed(metro.Eigen(t.Context(), c, 1))(t)
	r := succeed(metro.Relax(t.Context(), s, []float64{0, 0, 2}))(t)
	relax := func(s *metro.Spectrum, times ...float64) error {
		_, err := metro.Relax(t.Context(), s, times)
		return err
	}
	lawAt := func(r *metro.Relaxation, start, k int) error {
		_, err := metro.LawAt(t.Context(), r, start, k)
		return err
	}
	for want, err := range map[string]error{
		"spectrum is empty":            relax(nil, 1),
		"has 0 times":                  relax(s),
		"ascending":                    relax(s, 2, 1),
		"the time is -1":               relax(s, -1),
		"the time is NaN":              relax(s, math.NaN()),
		"relaxation is empty":          lawAt(new(metro.Relaxation), 0, 0),
		"no time number 3":             lawAt(r, 0, 3),
		"no state of positive density": lawAt(r, 2, 0),
		"7":                            lawAt(r, 7, 0),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
