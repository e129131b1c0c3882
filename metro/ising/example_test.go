package ising

import (
	"context"
	"fmt"
	"log"
	"math"

	"metrolab/metro"
)

func ExampleIsingChain() {
	ring := Ring(4).In(ElectronVolts()).Coupling(0.012).At(300)
	chain, err := IsingChain(context.Background(), ring)
	if err != nil {
		log.Fatal(err)
	}
	gap, err := metro.Gap(context.Background(), chain)
	fmt.Printf("%v: gap %.5f, %v\n", ring, gap, err)
	// Output: Ising ring of 4 spins, J = 0.012 eV, at T = 300 K: gap 0.09955, <nil>
}

func ExampleIsing() {
	r, err := Ising(context.Background(), Square(16).At(2), Plan{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("energy %.2f, exactly %.4f\n", r.Energy.Mean, r.Exact.Energy)
	// Output: energy -1.75, exactly -1.7455
}

func ExampleIsingExact() {
	// A long ring has the energy -tanh(J/kT) for each spin.
	e, err := IsingExact(context.Background(), Ring(1000).At(2))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f is %.6f\n", e.Energy, -math.Tanh(0.5))
	// Output: -0.462117 is -0.462117
}

func ExampleIsingScan() {
	scan, err := IsingScan(context.Background(), Ring(256), []float64{2, 4}, Plan{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range scan.Results {
		fmt.Printf("%.2f, exactly %.2f\n", r.Energy.Mean, r.Exact.Energy)
	}
	// Output:
	// -0.46, exactly -0.46
	// -0.24, exactly -0.24
}
