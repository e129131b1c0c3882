package pcca

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// maxStep bounds each tⱼ, so that no membership vanishes in one move.
const maxStep = 0.5

// bestMove maximises gain·t over the t with |tⱼ| ≤ maxStep for which face + Σ tⱼ·others[j] is nowhere
// negative. It returns nil if rounding keeps it from the maximum.
//
// There are few unknowns and a constraint for every node, which suits the dual simplex method. That
// starts at the best corner of the box, and at each step exchanges one of the constraints that fix t for
// the one that is most violated.
func bestMove(face []float64, others [][]float64, gain []float64) []float64 {
	const (
		stepsPerUnknown = 100  // some ten are usual
		leastPivot      = 1e-9 // beside rows whose elements are at most 1
	)
	m := len(others)
	// The active constraints are rows·t = bounds, from inequalities row·t ≤ bound.
	rows, bounds := mat.NewDense(m, m, nil), mat.NewVecDense(m, nil)
	for j, g := range gain {
		rows.Set(j, j, math.Copysign(1, g))
		bounds.SetVec(j, maxStep)
	}
	t, row, slack := make([]float64, m), make([]float64, m), make([]float64, len(face))
	var lu mat.LU
	var multipliers, pivots mat.VecDense
	for range stepsPerUnknown * m {
		lu.Factorize(rows)
		if lu.SolveVecTo(mat.NewVecDense(m, t), false, bounds) != nil {
			return nil
		}
		copy(slack, face)
		for j, f := range others {
			floats.AddScaled(slack, t[j], f)
		}
		node := floats.MinIdx(slack)
		worst, bound := slack[node], face[node]
		for j, f := range others {
			row[j] = -f[node]
		}
		for j, x := range t {
			if room := maxStep - math.Abs(x); room < worst {
				clear(row)
				worst, bound, row[j] = room, maxStep, math.Copysign(1, x)
			}
		}
		if worst >= -Accuracy {
			return t
		}
		if lu.SolveVecTo(&multipliers, true, mat.NewVecDense(m, gain)) != nil || lu.SolveVecTo(&pivots, true, mat.NewVecDense(m, row)) != nil {
			return nil
		}
		leaving, least := -1, math.Inf(1)
		for j := range m {
			if p := pivots.AtVec(j); p > leastPivot && multipliers.AtVec(j)/p < least {
				leaving, least = j, multipliers.AtVec(j)/p
			}
		}
		if leaving < 0 {
			return nil
		}
		rows.SetRow(leaving, row)
		bounds.SetVec(leaving, bound)
	}
	return nil
}
