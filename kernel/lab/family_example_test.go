package lab_test

import (
	"metrolab/kernel/lab"
	"metrolab/metro"
)

func ExampleExploreFamily() {
	well := func(x float64) float64 { return (x*x - 1) * (x*x - 1) }
	lab.ExploreFamily("kT", 0.1, 2, func(kT float64) *metro.Chain {
		return lab.Grid(20, metro.Boltzmann(well, kT).On(-2, 2))
	})
	// Output: [kT] [mode] [view] (a figure)
}
