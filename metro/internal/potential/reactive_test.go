package potential

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"metrolab/metro/internal/markov/markovtest"
)

// The cold chains have capacities down to 1e-1000, and wells in which the committor is constant to hundreds of digits.
func TestReactionsAgreeWithHighPrecision(t *testing.T) {
	for _, depth := range []float64{3, 40, 300, 3000} {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(2, uint64(depth)))
			for n := 3; n < 22; n++ {
				o := rugged(t, rng, n, depth)
				var sources, targets, between []int32
				q := o.zeros(n)
				for x := range int32(n) {
					switch kind := rng.IntN(16); {
					case x == 0 || kind == 0 && int(x) != n/2:
						sources = append(sources, x)
					case int(x) == n/2 || kind == 1:
						targets, q[x] = append(targets, x), o.number(1)
					default:
						between = append(between, x)
					}
				}
				for i, row := range o.inverse(between) {
					q[between[i]] = o.sum(len(row), func(j int) *big.Float {
						return o.mul(row[j], o.sum(len(targets), func(k int) *big.Float { return o.conductance[between[j]][targets[k]] }))
					})
				}
				checkReaction(t, o, q, markovtest.Must(Reactive(t.Context(), o.Chain, sources, targets))(t))
			}
		})
	}
}

func checkReaction(t *testing.T, o oracle, q []*big.Float, r *Reaction) {
	t.Helper()
	n := len(q)
	current := func(x, y int) *big.Float { return o.mul(o.conductance[x][y], o.sub(q[y], q[x])) }
	energy := o.sum(n, func(x int) *big.Float {
		return o.sum(x, func(y int) *big.Float { return o.mul(current(x, y), o.sub(q[y], q[x])) })
	})
	total := o.sum(n, func(x int) *big.Float { return o.mass[x] })
	ahead := o.sum(n, func(x int) *big.Float { return o.mul(o.mass[x], q[x]) })
	between := o.sum(n, func(x int) *big.Float { return o.mul(o.mul(o.mass[x], q[x]), o.sub(o.number(1), q[x])) })
	sameLog(t, "the capacity", r.Capacity.Log(), logOf(o.quo(energy, total)))
	sameLog(t, "the rate", r.Rate.Log(), logOf(o.quo(energy, o.sub(total, ahead))))
	sameLog(t, "the reverse rate", r.ReverseRate.Log(), logOf(o.quo(energy, ahead)))
	sameLog(t, "the duration", r.Duration.Log(), logOf(o.quo(between, energy)))
	for x := range n {
		sameLog(t, "the committor", r.Forward[x].Log(), logOf(q[x]))
		for e := o.Net.Start[x]; e < o.Net.Start[x+1]; e++ {
			want, _ := o.quo(current(x, int(o.Net.To[e])), energy).Float64()
			markovtest.Near(t, "a share of the flux", r.Share[e], want, 1e-9)
		}
	}
}
