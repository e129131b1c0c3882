package metro_test

import (
	"context"
	"fmt"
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

func ExampleMixingTime() {
	cold := exampleChain(16, func(x float64) float64 {
		v := 16*(x-0.5)*(x-0.5) - 1
		return -60 * v * v
	})
	t, err := metro.MixingTime(context.Background(), cold, 0.25)
	fmt.Printf("%.8g %v\n", t, err)
	// Output: 1.9045886e+24 <nil>
}

func ExampleHittingTime() {
	flat := exampleChain(8, func(float64) float64 { return 0 })
	fmt.Println(metro.HittingTime(context.Background(), flat, metro.Cell(1)))
	// Output: mean time to reach the cell at (1): greatest 56 at (0.0625), mean 35 under π <nil>
}

func ExampleNormalisingConstant() {
	q, err := metro.NormalisingConstant(context.Background(), metro.Density(math.Sin).On(0, math.Pi), []int{8, 16, 32})
	if err != nil {
		panic(err)
	}
	fmt.Println(q.Against(2))
	// Output: normalising constant 2 (exact); the error is of order N^-2.00
}
