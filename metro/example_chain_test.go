package metro_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func ExampleGap() {
	ctx := context.Background()
	valley := metro.LogDensity(func(x, y float64) float64 { return 2 * math.Log(math.Abs(x+y-1)+1.0/256) })
	c, err := metro.Grid(ctx, 256, valley.On(0, 1))
	if err != nil {
		log.Fatal(err)
	}
	gap, err := metro.Gap(ctx, c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\ngap %.8e\n", c, gap)
	// Output:
	// Metropolis chain on 256 x 256 cells of [0, 1] x [0, 1]
	// gap 2.08186926e-07
}

func ExampleLogGap() {
	ctx := context.Background()
	U := func(x float64) float64 { return (x*x - 1) * (x*x - 1) }
	c, err := metro.Grid(ctx, 64, metro.Boltzmann(U, 0.001).On(-2, 2))
	if err != nil {
		log.Fatal(err)
	}
	_, err = metro.Gap(ctx, c)
	fmt.Println(err)
	logGap, err := metro.LogGap(ctx, c)
	fmt.Printf("%.6f %v\n", logGap, err)
	// Output:
	// metro: the gap is 2.943291548e-433, too small for a float64: use LogGap
	// -995.939817 <nil>
}

func ExampleEigen() {
	ctx := context.Background()
	flat := metro.Density(func(x, y float64) float64 { return 1 })
	c, err := metro.GridOf(ctx, []int{3, 2}, flat.On(0, 1))
	if err != nil {
		log.Fatal(err)
	}
	s, err := metro.Eigen(ctx, c, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n%.4f\n", s.Values, s.Mode(2))
	// Output:
	// [0.0000 0.2500 0.5000]
	// [-1.0000 1.0000 -1.0000 1.0000 -1.0000 1.0000]
}

func ExampleFromProposals() {
	// Three states in a ring, with a proposal that prefers to go one way round.
	var moves []metro.Move
	for x := range 3 {
		moves = append(moves, metro.Move{From: x, To: (x + 1) % 3, Prob: 0.75}, metro.Move{From: x, To: (x + 2) % 3, Prob: 0.25})
	}
	c, err := metro.FromProposals(context.Background(), []float64{0, math.Log(2), math.Log(4)}, moves)
	if err != nil {
		log.Fatal(err)
	}
	for y, logProb := range c.LogMoves(0) {
		fmt.Printf("M(0, %d) = %.2f\n", y, math.Exp(logProb))
	}
	// Output:
	// M(0, 1) = 0.50
	// M(0, 2) = 0.25
}

func ExampleFromMatrix() {
	ctx := context.Background()
	c, err := metro.FromMatrix(ctx, mat.NewDense(2, 2, []float64{0.1, 0.9, 0.6, 0.4}))
	if err != nil {
		log.Fatal(err)
	}
	beta, err := metro.MinEigenvalue(ctx, c)
	fmt.Printf("π(0) = %.2f, least eigenvalue %.2f, %v\n", math.Exp(c.LogPi()[0]), beta, err)
	// Output:
	// π(0) = 0.40, least eigenvalue -0.50, <nil>
}

func ExampleGrid() {
	c, err := metro.Grid(context.Background(), 4, metro.Density(func(x float64) float64 { return x }).On(0, 4))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\n%.4f\n", c.Centres(0), c.Pi())
	// Output:
	// [0.5 1.5 2.5 3.5]
	// [0.0625 0.1875 0.3125 0.4375]
}

func ExampleGridOf() {
	cylinder := metro.Density(func(x, y float64) float64 { return 1 }).On(0, 3, 0, 1).Periodic(0)
	fmt.Println(metro.GridOf(context.Background(), []int{30, 10}, cylinder))
	// Output: Metropolis chain on 30 x 10 cells of [0, 3] x [0, 1], axis 0 periodic <nil>
}

func ExampleFromTable() {
	c, err := metro.FromTable(context.Background(), metro.Tabulated{Density: []float64{1, 2, 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", c.Pi())
	// Output: [0.25 0.50 0.25]
}

func ExampleTransitionMatrix() {
	m, err := metro.TransitionMatrix(context.Background(), exampleChain(3, func(float64) float64 { return 0 }))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", m.RawMatrix().Data)
	// Output: [0.5 0.5 0.0 0.5 0.0 0.5 0.0 0.5 0.5]
}

func ExampleMinEigenvalue() {
	beta, err := metro.MinEigenvalue(context.Background(), twoStates())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", beta)
	// Output: 0.6000
}
