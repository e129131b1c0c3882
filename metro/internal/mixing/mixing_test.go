package mixing

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/markov/markovtest"
)

// kernel returns M^t or exp(-t(I - M)), by dense arithmetic.
func kernel(c markovtest.Case, discrete bool, t float64) *mat.Dense {
	var k mat.Dense
	if discrete {
		k.Pow(c.M, int(t))
		return &k
	}
	generator := mat.DenseCopyOf(c.M)
	for x := range c.Law {
		generator.Set(x, x, c.M.At(x, x)-1)
	}
	generator.Scale(t, generator)
	k.Exp(generator)
	return &k
}

// denseDistances returns the greatest distances from π at time t, over the starts below a number.
func denseDistances(c markovtest.Case, starts int, discrete bool, t float64) (tv, l2 float64) {
	k := kernel(c, discrete, t)
	for x := range starts {
		var sum, squares float64
		for y, p := range c.Law {
			d := k.At(x, y) - p
			sum, squares = sum+math.Abs(d), squares+d*d/p
		}
		tv, l2 = max(tv, sum/2), max(l2, math.Sqrt(squares))
	}
	return tv, l2
}

// firstNode returns the law that is sure of node 0.
func firstNode(n int) []float64 { return append([]float64{1}, make([]float64, n-1)...) }

func TestEvolveGivesARowOfTheKernel(t *testing.T) {
	const n = 9
	c := markovtest.Random(t, rand.New(rand.NewPCG(1, 1)), n)
	for _, discrete := range []bool{false, true} {
		relative := markovtest.Must(Evolve(t.Context(), c.Chain, markovtest.Wide(firstNode(n)), discrete, 12))(t)
		absolute := markovtest.Must(EvolveAbsolute(t.Context(), c.Chain, firstNode(n), discrete, 12))(t)
		for y, want := range kernel(c, discrete, 12).RawRowView(0) {
			markovtest.Near(t, "log p", relative.LogP[y], math.Log(want), 1e-8)
			markovtest.Near(t, "p", absolute.P[y], want, 1e-10)
		}
	}
}

func TestDistancesAndTimesEqualThoseOfTheKernel(t *testing.T) {
	const n, level = 8, 0.1
	c := markovtest.Random(t, rand.New(rand.NewPCG(1, 2)), n)
	for _, discrete := range []bool{false, true} {
		for starts, start := range map[int][]float64{1: firstNode(n), n: nil} {
			curve := markovtest.Must(Distances(t.Context(), c.Chain, start, discrete, nil))(t)
			for k, time := range curve.Times {
				tv, l2 := denseDistances(c, starts, discrete, time)
				markovtest.Near(t, "TV", curve.TV[k], tv, 1e-10)
				markovtest.Near(t, "L²", curve.L2[k], l2, 1e-9)
				if tv > curve.TVBound[k]+1e-10 || l2 > curve.L2Bound[k]+1e-9 {
					t.Errorf("at time %v the distances %v and %v exceed their bounds", time, tv, l2)
				}
			}
			if last := curve.TV[len(curve.TV)-1]; last > 1e-5 {
				t.Errorf("the curve ends at %v", last)
			}

			time := markovtest.Must(Time(t.Context(), c.Chain, start, discrete, level))(t)
			if tv, _ := denseDistances(c, starts, discrete, time); !discrete {
				markovtest.Near(t, "TV at the mixing time", tv, level, 1e-9)
			} else if before, _ := denseDistances(c, starts, true, time-1); tv > level || before <= level {
				t.Errorf("step %v takes the distance from %v to %v", time, before, tv)
			}
		}
	}
}

// Between two equal wells the distance from one is exp(-gap·t)/2, with a gap of e^-100/2.
func TestAPlateauIsSkippedAndItsEndIsNot(t *testing.T) {
	curve := markovtest.Must(Distances(t.Context(), markovtest.Line(t, 0, -100, 0).Chain, firstNode(3), false, nil))(t)
	falling := 0
	for k, time := range curve.Times {
		if want := math.Exp(-time*math.Exp(-100)/2) / 2; want > 1e-9 {
			markovtest.Near(t, "TV", curve.TV[k], want, 1e-10)
		}
		if curve.TV[k] > 0.01 && curve.TV[k] < 0.49 {
			falling++
		}
	}
	// The fall from 0.49 to 0.01 takes 7.6 octaves, and the whole curve 150.
	if falling < 28 || len(curve.Times) > 200 {
		t.Errorf("%d of the %d times are in the fall", falling, len(curve.Times))
	}
}

func TestModalTimeIsRightOrRefused(t *testing.T) {
	const n = 80
	wells, drift := make([]float64, n), make([]float64, n)
	for x := range n {
		wells[x], drift[x] = 3*math.Cos(float64(x)/8), -2*float64(x)
	}
	c := markovtest.Line(t, wells...)
	time := markovtest.Must(ModalTime(t.Context(), c.Chain, false, 0.25))(t)
	tv, _ := denseDistances(c, n, false, time)
	markovtest.Near(t, "TV at the mixing time", tv, 0.25, 1e-9)
	if _, err := ModalTime(t.Context(), markovtest.Line(t, drift...).Chain, false, 0.25); !errors.Is(err, ErrTooFewModes) {
		t.Errorf("on a steady drift, got the error %v", err)
	}
}
