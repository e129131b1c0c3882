package metro_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"metrolab/metro"
)

func exampleChain(n int, logDensity func(float64) float64) *metro.Chain {
	c, err := metro.Grid(context.Background(), n, metro.LogDensity(logDensity).On(0, 1))
	if err != nil {
		panic(err)
	}
	return c
}

func ExamplePathBound() {
	flat := exampleChain(10, func(float64) float64 { return 0 })
	fmt.Println(metro.PathBound(context.Background(), flat, metro.Paths{Weights: metro.ConstantWeights()}))
	// Output:
	// gap ≥ 0.04 by axis paths to all states with constant weights
	// W = 50, on the edge from (0.45) to (0.55) <nil>
}

func ExampleRayleigh() {
	flat := exampleChain(8, func(float64) float64 { return 0 })
	fmt.Println(metro.Rayleigh(context.Background(), flat, func(x float64) float64 { return 8 * x }))
	// Output: mean 4, variance 5.25, Dirichlet form 0.4375: gap ≤ 0.0833333 <nil>
}

// A flat line is cut in the middle, where the flow is 1/16.
func ExampleBottleneck() {
	flat := exampleChain(8, func(float64) float64 { return 0 })
	cut, err := metro.Bottleneck(context.Background(), flat)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d states, conductance %.4f\n", len(cut.States), cut.Conductance)
	// Output: 4 states, conductance 0.1250
}

// The gap of a flat line of 8 cells is 1 - cos(π/8).
func ExampleBracket() {
	flat := exampleChain(8, func(float64) float64 { return 0 })
	b, err := metro.Bracket(context.Background(), flat)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("gap %.5f, bracketed: %t\n", b.Gap, b.Lower.Value <= b.Gap && b.Gap <= b.Upper.Value*(1+1e-12))
	// Output: gap 0.07612, bracketed: true
}

func ExampleGroundStateBound() {
	steep := exampleChain(50, func(x float64) float64 { return -100 * x })
	b, err := metro.GroundStateBound(context.Background(), steep)
	if err != nil {
		log.Fatal(err)
	}
	gap, err := metro.Gap(context.Background(), steep)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(0 < b.Value && b.Value <= gap)
	// Output: true
}

func ExampleSweepN() {
	flat := func(int) metro.Target { return metro.Density(func(float64) float64 { return 1 }).On(0, 1) }
	s, err := metro.SweepN(context.Background(), []int{16, 32, 64}, flat)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the gap is of order N^%.1f\n", s.Slope)
	// Output: the gap is of order N^-2.0
}

func ExampleSweepKT() {
	U := func(x float64) float64 { return (x*x - 1) * (x*x - 1) }
	well := func(kT float64) metro.Target { return metro.Boltzmann(U, kT).On(-2, 2) }
	s, err := metro.SweepKT(context.Background(), 64, []float64{0.01, 0.02}, well)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the barrier is about %.1f\n", -s.Slope)
	// Output: the barrier is about 1.0
}

func ExampleNormalisingConstant() {
	q, err := metro.NormalisingConstant(context.Background(), metro.Density(math.Sin).On(0, math.Pi), []int{8, 16, 32})
	if err != nil {
		panic(err)
	}
	fmt.Println(q.Against(2))
	// Output: normalising constant 2 (exact); the error is of order N^-2.00
}

func ExampleExpectation() {
	square := func(x float64) float64 { return x * x }
	normal := metro.LogDensity(func(x float64) float64 { return -x * x / 2 }).On(-10, 10)
	q, err := metro.Expectation(context.Background(), normal, square, []int{64})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.9f\n", q.Limit)
	// Output: 1.000000000
}
