package metro_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

// twoStates has π = (3/4, 1/4) and the gap 0.4, so all its distances fall as exp(-0.4t).
func twoStates() *metro.Chain {
	c, err := metro.FromMatrix(context.Background(), mat.NewDense(2, 2, []float64{0.9, 0.1, 0.3, 0.7}))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleEvolve() {
	law, err := metro.Evolve(context.Background(), twoStates(), 2, metro.Dynamics{From: metro.States(0), Discrete: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", law.Values)
	// Output: [0.84 0.16]
}

func ExampleRelax() {
	s, err := metro.Eigen(context.Background(), twoStates(), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(metro.Relax(context.Background(), s, []float64{0, 1, 10, 100}))
	// Output: relaxation through 4 times from 0 to 100 of the reversible chain on 2 states with 1 edges <nil>
}

func ExampleLawAt() {
	ctx := context.Background()
	s, err := metro.Eigen(ctx, twoStates(), 1)
	if err != nil {
		log.Fatal(err)
	}
	r, err := metro.Relax(ctx, s, []float64{0, 1, 100})
	if err != nil {
		log.Fatal(err)
	}
	for k := range 3 {
		law, err := metro.LawAt(ctx, r, 1, k)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %.3f\n", law.Name, law.Values)
	}
	// Output:
	// law at time 0: [0.000 1.000]
	// law at time 1: [0.247 0.753]
	// law at time 100: [0.750 0.250]
}

func ExampleConverge() {
	r, err := metro.Converge(context.Background(), twoStates(), metro.Dynamics{})
	if err != nil {
		log.Fatal(err)
	}
	middle := len(r.Times) / 2
	fmt.Printf("TV = %.4f exp(-0.4t)\n", r.TV[middle]*math.Exp(0.4*r.Times[middle]))
	// Output: TV = 0.7500 exp(-0.4t)
}

func ExampleConvergeAt() {
	r, err := metro.ConvergeAt(context.Background(), twoStates(), []float64{0, 1}, metro.Dynamics{From: metro.States(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", r.TV)
	// Output: [0.7500 0.5027]
}

func ExampleMixingTimeOf() {
	t, err := metro.MixingTimeOf(context.Background(), twoStates(), 0.25, metro.Dynamics{From: metro.States(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f is %.4f\n", t, math.Log(3)/0.4)
	// Output: 2.7465 is 2.7465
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

// The gambler's ruin.
func ExampleCommittor() {
	flat := exampleChain(5, func(float64) float64 { return 0 })
	q, err := metro.Committor(context.Background(), flat, metro.Cell(0), metro.Cell(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", q.Values)
	// Output: [0.00 0.25 0.50 0.75 1.00]
}

// The constant is the sum of the inverse eigenvalues.
func ExampleKemeny() {
	k, err := metro.Kemeny(context.Background(), twoStates())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", k)
	// Output: 2.5000
}

func ExampleAsymptoticVariance() {
	a, err := metro.AsymptoticVariance(context.Background(), twoStates(), []float64{0, 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f in continuous time, %.4f in steps\n", a.Continuous, a.Discrete)
	// Output: 0.9375 in continuous time, 0.7500 in steps
}
