package metro_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"metrolab/metro"
)

var chainsPerFamily = flag.Int("chains", 12, "random chains of each family in TestRandomChains")

// logUniform is spread evenly over the orders of magnitude from lo to hi.
func logUniform(rng *rand.Rand, lo, hi float64) float64 { return lo * math.Pow(hi/lo, rng.Float64()) }

func randomShape(rng *rand.Rand) []int {
	switch rng.IntN(4) {
	case 0:
		return []int{10 + rng.IntN(150)}
	case 1:
		return []int{4 + rng.IntN(3), 2 + rng.IntN(2), 2 + rng.IntN(3)}
	}
	return []int{6 + rng.IntN(12), 2 + rng.IntN(7)}
}

// randomGrid calls f only once at each point, since Grid returns to some and f may draw random numbers.
func randomGrid(t *testing.T, rng *rand.Rand, f func(x []float64) float64) *metro.Chain {
	shape := randomShape(rng)
	drawn := map[[3]float64]float64{}
	target := metro.LogDensity(func(x []float64) float64 {
		var point [3]float64
		copy(point[:], x)
		if _, ok := drawn[point]; !ok {
			drawn[point] = f(x)
		}
		return drawn[point]
	}).InDim(len(shape)).On(0, 1)
	if len(shape) > 1 && rng.IntN(3) == 0 {
		target = target.Periodic(1)
	}
	return succeed(metro.GridOf(t.Context(), shape, target))(t)
}

var chainFamilies = map[string]func(t *testing.T, rng *rand.Rand) *metro.Chain{
	"rough": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height := logUniform(rng, 0.1, 400)
		return randomGrid(t, rng, func([]float64) float64 { return height * rng.NormFloat64() })
	},
	"holes": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height := logUniform(rng, 0.1, 100)
		return randomGrid(t, rng, func([]float64) float64 {
			if rng.IntN(8) == 0 {
				return math.Inf(-1)
			}
			return height * rng.Float64()
		})
	},
	"waves": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height := logUniform(rng, 1, 600)
		var waves [5][4]float64
		for i := range waves {
			waves[i] = [4]float64{20 * rng.Float64(), 8 * rng.Float64(), 8 * rng.Float64(), 7 * rng.Float64()}
		}
		return randomGrid(t, rng, func(x []float64) (sum float64) {
			for _, wave := range waves {
				phase := wave[3]
				for axis, v := range x {
					phase += wave[axis] * v
				}
				sum += height * math.Cos(phase)
			}
			return sum
		})
	},
	"equal wells on a slope": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height, slope, wells := logUniform(rng, 1, 200), logUniform(rng, 1e-9, 300), 2+rng.IntN(20)
		return formulaGrid(t, 1, 6*wells, fmt.Sprintf("-%v*math.Cos(%d*math.Pi*x)-%v*x", height, 2*wells, slope))
	},
	"deep wells": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height, wells := logUniform(rng, 20, 500), 2+rng.IntN(3)
		return formulaGrid(t, 1, 20+rng.IntN(100), fmt.Sprintf("-%v*math.Cos(%d*math.Pi*x)-%v*x", height, 2*wells, logUniform(rng, 1e-3, 100)))
	},
	"bowls": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		height, power, middle := logUniform(rng, 5, 4000), 1+3*rng.Float64(), 0.5+0.3*float64(rng.IntN(2))*rng.Float64()
		return randomGrid(t, rng, func(x []float64) (sum float64) {
			for _, v := range x {
				sum -= height * math.Pow(math.Abs(v-middle), power)
			}
			return sum
		})
	},
	"graphs": func(t *testing.T, rng *rand.Rand) *metro.Chain {
		n, height, spread := 8+rng.IntN(50), logUniform(rng, 0.1, 300), logUniform(rng, 0.1, 200)
		logTarget := make([]float64, n)
		var moves []metro.Move
		for x := range n {
			logTarget[x] = height * rng.Float64()
			for range min(x, 1+rng.IntN(2)) {
				y := rng.IntN(x)
				moves = append(moves,
					metro.Move{From: x, To: y, Prob: math.Exp(-spread*rng.Float64()) / float64(2*n)},
					metro.Move{From: y, To: x, Prob: math.Exp(-spread*rng.Float64()) / float64(2*n)})
			}
		}
		return succeed(metro.FromProposals(t.Context(), logTarget, moves))(t)
	},
}

// hardSeeds give modes that all but resonate with their own tails.
var hardSeeds = map[string][]int{"bowls": {9, 15, 57, 115, 133, 231, 425}}

func TestRandomChains(t *testing.T) {
	for name, family := range chainFamilies {
		seeds := slices.Clone(hardSeeds[name])
		for seed := range *chainsPerFamily {
			seeds = append(seeds, seed)
		}
		for _, seed := range slices.Compact(slices.Sorted(slices.Values(seeds))) {
			t.Run(fmt.Sprintf("%s/%d", name, seed), func(t *testing.T) {
				t.Parallel()
				rng := rand.New(rand.NewPCG(uint64(seed), uint64(len(name))))
				c := family(t, rng)
				s := succeed(metro.Eigen(t.Context(), c, min(1+rng.IntN(10), c.Len()-c.Removed()-1)))(t)
				certify(t, s)
				if got := succeed(metro.LogGap(t.Context(), c))(t); got != s.LogValues[1] && !(math.Abs(got-s.LogValues[1]) <= 1e-11) {
					t.Errorf("LogGap = %v, but Eigen gives %v", got, s.LogValues[1])
				}
				highest := 1 - succeed(metro.MinEigenvalue(t.Context(), c))(t)
				o := newOracle(c, 30)
				if n := len(o.states); o.below(math.Log(highest+1e-13)) != n || highest > 2e-13 && o.below(math.Log(highest-1e-13)) == n {
					t.Errorf("MinEigenvalue = %v is not the least eigenvalue", 1-highest)
				}
			})
		}
	}
}
