package pcca

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// moments describe a membership χ under π.
type moments struct {
	weight    wide.Float // π(χ)
	crispness float64    // π(χ²)/π(χ)
}

func momentsOf(chi []float64, pi []wide.Float) moments {
	var first, second wide.Float
	for node, x := range chi {
		if x = denoised(x); x > 0 {
			p := pi[node].Scale(x)
			first.Accumulate(p)
			second.Accumulate(p.Scale(x))
		}
	}
	if first = first.Normal(); first.IsZero() {
		return moments{}
	}
	return moments{first, second.Normal().Div(first).Float64()}
}

// sharpen raises the total crispness until no single face of the simplex can be moved to advantage.
//
// Moving face i replaces χᵢ by χᵢ + Σ tⱼχⱼ and each other χⱼ by (1 - tⱼ)χⱼ, which keeps their sum. The
// crispness is convex in t, so it gains at least what its tangent plane does, and the best t for that
// is a linear programme. The feasible memberships form a polytope, each of whose edges moves one face, so
// the climb ends at a vertex from which no edge rises.
func (chi memberships) sharpen(ctx context.Context, pi []wide.Float) error {
	const maxRounds = 200 // a handful is usual, and every round leaves valid memberships
	k := len(chi)
	all, trial := make([]moments, k), chi.clone()
	for j, f := range chi {
		all[j] = momentsOf(f, pi)
	}
	empty := chi.emptySets()
	for turn, idle := 0, 0; idle < k && turn < maxRounds*k; turn++ {
		if err := progress.Report(ctx, "sharpening the memberships", float64(idle)/float64(k)); err != nil {
			return err
		}
		idle++
		i := turn % k
		others := slices.Delete(slices.Clone(chi), i, i+1)
		t := bestMove(chi[i], others, chi.gradient(i, all, pi))
		if t == nil || floats.Norm(t, 1) < Accuracy {
			continue
		}
		t = slices.Insert(t, i, 0)
		moved := slices.Clone(all)
		copy(trial[i], chi[i])
		for j, f := range chi {
			if j != i {
				floats.AddScaled(trial[i], t[j], f)
				floats.ScaleTo(trial[j], 1-t[j], f)
				moved[j] = moments{all[j].weight.Scale(1 - t[j]), all[j].crispness * (1 - t[j])}
			}
		}
		moved[i] = momentsOf(trial[i], pi)
		gain := 0.0
		for j := range all {
			gain += moved[j].crispness - all[j].crispness
		}
		// Crispness can also be won by starving a weak set, which would leave fewer than were asked for.
		if nowEmpty := trial.emptySets(); gain > Accuracy && nowEmpty <= empty {
			for j := range chi {
				chi[j], trial[j] = trial[j], chi[j]
			}
			all, empty, idle = moved, nowEmpty, 0
		}
	}
	return nil
}

// gradient returns the derivatives of the total crispness in the tⱼ that move face i, for j other than i.
func (chi memberships) gradient(i int, all []moments, pi []wide.Float) (gradient []float64) {
	// A set that is far more probable than set i has a derivative in that ratio, which says only that
	// set i must shed all it can of it. The cap keeps the others from being rounded away.
	const steepest = 1e6
	weighted := make([]wide.Float, len(pi))
	for node, x := range chi[i] {
		weighted[node] = pi[node].Scale(denoised(x))
	}
	for j, f := range chi {
		if j == i {
			continue
		}
		var overlap wide.Float
		for node, x := range f {
			if x = denoised(x); x > 0 {
				overlap.Accumulate(weighted[node].Scale(x))
			}
		}
		own := overlap.Normal().Scale(2).Sub(all[j].weight.Scale(all[i].crispness)).Div(all[i].weight)
		gradient = append(gradient, max(own.Float64()-all[j].crispness, -steepest))
	}
	return gradient
}
