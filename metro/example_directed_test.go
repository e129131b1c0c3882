package metro_test

import (
	"context"
	"fmt"

	"metrolab/metro"
)

func ExampleReversiblePart() {
	ctx := context.Background()
	cycle, _ := metro.FromRows(ctx, [][]float64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}})
	part, _ := metro.ReversiblePart(ctx, cycle)
	gap, _ := metro.Gap(ctx, part)
	fmt.Printf("%v %v %.3g %.3g\n", cycle.IsReversible(), part.IsReversible(), part.M(1, 0), gap)
	// Output: false true 0.5 1.5
}
