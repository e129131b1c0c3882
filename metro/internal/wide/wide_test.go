package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exact(x Float) *big.Float {
	if x.m == 0 {
		return new(big.Float)
	}
	z := new(big.Float).SetPrec(200).SetFloat64(x.m)
	return z.SetMantExp(z, 400*int(x.e-bias))
}

func near(t *testing.T, what string, got Float, want, scale *big.Float) {
	t.Helper()
	miss := new(big.Float).Sub(exact(got), want)
	bound := new(big.Float).Mul(scale, big.NewFloat(1e-15))
	if miss.Abs(miss).Cmp(bound.Abs(bound)) > 0 || got != got.Normal() {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func TestArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() Float { return Exp(1500 * rng.NormFloat64()).Scale(float64(rng.IntN(7) - 3)) }
	z := func() *big.Float { return new(big.Float).SetPrec(200) }
	for range 20000 {
		x, y, u := random(), random(), random()
		a, b := exact(x), exact(y)
		near(t, "sum", x.Add(y), z().Add(a, b), z().Add(a, b))
		near(t, "difference", x.Sub(y), z().Sub(a, b), z().Sub(a, b))
		near(t, "product", x.Mul(y), z().Mul(a, b), z().Mul(a, b))
		root := z().Sqrt(z().Abs(a))
		near(t, "root", x.Abs().Sqrt(), root, root)
		if !y.IsZero() {
			near(t, "quotient", x.Div(y), z().Quo(a, b), z().Quo(a, b))
		}
		if want, _ := a.Float64(); x.Float64() != want || x.Less(y) != (a.Cmp(b) < 0) {
			t.Fatalf("%v converts to %v, or compares wrongly with %v", a, x.Float64(), b)
		}
		ab, cc := z().Mul(a, b), z().Mul(exact(u), exact(u))
		size := z().Add(z().Abs(ab), cc)
		near(t, "Dot", Dot([]Float{x, u}, []Float{y, u}), z().Add(ab, cc), size)
		sum := []Float{{}}
		Axpy(x, []Float{y}, sum)
		Axpy(u, []Float{u}, sum)
		near(t, "Axpy", sum[0].Normal(), z().Add(ab, cc), size)
	}
}

func TestExpAndLog(t *testing.T) {
	for _, x := range []float64{0, 1, -138.7, 700, -700} {
		if got := Exp(x).Float64(); math.Abs(got/math.Exp(x)-1) > 1e-15 {
			t.Errorf("Exp(%v) = %v", x, got)
		}
	}
	// A large argument loses nothing: these sums are exact in float64.
	for _, x := range []float64{1e3, -1e6, 1e12, -MaxLog / 2} {
		if got := Exp(x + 3).Div(Exp(x)).Float64(); math.Abs(got/math.Exp(3)-1) > 1e-14 {
			t.Errorf("Exp(%v + 3)/Exp(%v) = %v", x, x, got)
		}
		if got := Exp(x).Log(); math.Abs(got/x-1) > 1e-15 {
			t.Errorf("Exp(%v).Log() = %v", x, got)
		}
	}
	if zero := Exp(math.Inf(-1)); !zero.IsZero() || !math.IsInf(zero.Log(), -1) {
		t.Errorf("Exp(-Inf) = %v", zero)
	}
}
