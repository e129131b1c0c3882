package metro

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Accept is the Metropolis rule: it reports whether to take a move that changes the energy by dE
// at temperature kT, which it does with probability min(1, exp(-dE/kT)).
//
// At kT = 0 it accepts exactly when dE <= 0, and it never accepts dE = +Inf. It draws one number
// from rng when dE and kT are both positive, and none otherwise.
// It panics if dE is NaN, if kT is negative or NaN, or if rng is nil.
func Accept(dE, kT float64, rng *rand.Rand) bool {
	if math.IsNaN(dE) || !(kT >= 0) || rng == nil {
		panic(acceptMisuse(dE, kT))
	}
	if dE <= 0 {
		return true
	}
	if kT == 0 {
		return false
	}
	x, u := dE/kT, rng.Float64()
	// Most rejections need no exponential, since exp(x) exceeds its Taylor polynomial. The margin
	// covers rounding, so the answer is always that of the last line.
	if u*(1+x*(1+x*(1.0/2+x*(1.0/6)))) > 1+1e-12 {
		return false
	}
	// The inequality is strict, so that a move of probability 0 is not taken when 0 is drawn.
	return u < math.Exp(-x)
}

func acceptMisuse(dE, kT float64) string {
	switch {
	case math.IsNaN(dE):
		return "metro: Accept got dE = NaN: an energy is NaN, or both are infinite; start where the energy is finite"
	case !(kT >= 0):
		return fmt.Sprintf("metro: Accept got kT = %v: a temperature must be zero or more", kT)
	}
	return "metro: Accept got a nil generator: make one with rand.New(rand.NewPCG(1, 2))"
}
