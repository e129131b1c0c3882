package metro_test

import (
	"context"
	"fmt"
	"log"

	"metrolab/metro"
)

// tiltedWells has a barrier of about 500 kT between a deep well on the left and a shallower one on the right.
func tiltedWells() *metro.Chain {
	energy := func(x float64) float64 { return (x*x-1)*(x*x-1) + x/8 }
	c, err := metro.Grid(context.Background(), 101, metro.Boltzmann(energy, 0.002).On(-1.5, 1.5))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleQuasiStationary() {
	escape, err := metro.QuasiStationary(context.Background(), tiltedWells(), metro.Where(func(x float64) bool { return x > -0.5 }))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rate %.4e, and %.3f of the law at x = 1\n", escape.Rate, escape.Law.At(1))
	// Output: rate 2.8670e-192, and 0.196 of the law at x = 1
}

func ExampleReactive() {
	r, err := metro.Reactive(context.Background(), tiltedWells(), metro.Cell(1), metro.Cell(-1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("capacity %.4e, rate %.4e, reverse rate %.4e\n", r.Capacity, r.Rate, r.ReverseRate)
	// Output: capacity 1.5773e-246, rate 2.8670e-192, reverse rate 1.5773e-246
}

func ExampleMetastable() {
	p, err := metro.Metastable(context.Background(), tiltedWells(), 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p)
	// Output:
	// 2 metastable sets, from the eigenvalues up to 2.86704e-192
	// set  states            peak  probability  crispness
	// 0        52   (-1.00990099)            1     1.0000
	// 1        49  (0.9801980198)  5.50147e-55     1.0000
}
