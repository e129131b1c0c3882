package metro

import (
	"context"

	"metrolab/metro/internal/directed"
	"metrolab/metro/internal/wide"
)

// FromSteps gives the tests the chain whose transition probabilities are those of the moves.
func FromSteps(ctx context.Context, n int, moves []Move) (*Chain, error) {
	arcs := make([]directed.Arc, len(moves))
	for k, m := range moves {
		arcs[k] = directed.Arc{From: int32(m.From), To: int32(m.To), Rate: wide.From(m.Prob)}
	}
	return chainFromArcs(ctx, n, arcs)
}
