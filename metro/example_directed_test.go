package metro_test

import (
	"context"
	"fmt"

	"metrolab/metro"
)

func ExampleReversiblePart() {
	ctx := context.Background()
	c, _ := metro.FromProposals(ctx, []float64{0, 0}, []metro.Move{{From: 0, To: 1, Prob: 0.5}, {From: 1, To: 0, Prob: 0.5}})
	part, _ := metro.ReversiblePart(ctx, c)
	fmt.Println(part.M(0, 1))
	// Output: 0.5
}
