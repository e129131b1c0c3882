package markov

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
)

// FromMatrix returns the chain of a square transition matrix. It fails, naming the entry, unless the
// matrix is stochastic and reversible to within slack, and no entry has lost digits to underflow.
func FromMatrix(ctx context.Context, m mat.Matrix) (*Chain, error) {
	n, _ := m.Dims()
	if err := checkStochastic(ctx, m); err != nil {
		return nil, err
	}
	var edges []network.Edge
	for x := range n {
		for y := range x {
			there, back := m.At(x, y), m.At(y, x)
			const remedy = "give FromProposals the moves and the logarithm of π, as one would a LogDensity"
			if (there == 0) != (back == 0) {
				return nil, fmt.Errorf("metro: the matrix is not reversible: M[%d, %d] = %v but M[%d, %d] = %v; if that 0 is an underflow, %s", x, y, there, y, x, back, remedy)
			}
			if there > 0 && min(there, back) < grid.LeastAccurate {
				return nil, fmt.Errorf("metro: of M[%d, %d] = %v and M[%d, %d] = %v, the less has lost digits to underflow: %s", x, y, there, y, x, back, remedy)
			}
			if there > 0 {
				edges = append(edges, network.Edge{A: int32(y), B: int32(x), LogSpeed: ieee.Log(max(there, back))})
			}
		}
	}
	logPi, err := elim.Stationary(ctx, m)
	if err != nil {
		return nil, SolverError(ctx, err)
	}
	if err := checkBalance(m, logPi, edges); err != nil {
		return nil, err
	}
	return newChain(logPi, func(logMass []float64, _ network.Subset) *network.Network {
		return network.FromEdges(logMass, edges)
	}), nil
}

func checkStochastic(ctx context.Context, m mat.Matrix) error {
	n, _ := m.Dims()
	for x := range n {
		if err := progress.Report(ctx, "checking the matrix", float64(x)/float64(n)); err != nil {
			return err
		}
		var sum float64
		for y := range n {
			p := m.At(x, y)
			// A diagonal made as 1 less the rest of its row can round to just below zero.
			if !(p >= 0 || x == y && p >= -slack) || p > 1+slack {
				return fmt.Errorf("metro: the matrix is not stochastic: M[%d, %d] = %v is not a probability", x, y, p)
			}
			sum += p
		}
		if math.Abs(sum-1) > slack {
			return fmt.Errorf("metro: the matrix is not stochastic: row %d sums to %v; M[%d, %d] = %v should be what the rest of the row leaves of 1", x, sum, x, x, m.At(x, x))
		}
	}
	return nil
}

// checkBalance names the edge that is furthest from detailed balance, if any is further than slack
// and the rounding of its two log masses.
func checkBalance(m mat.Matrix, logMass []float64, edges []network.Edge) error {
	var err error
	worst := 0.0
	for _, e := range edges {
		x, y := int(e.A), int(e.B)
		excess := logMass[x] - logMass[y] + ieee.Log(m.At(x, y)) - ieee.Log(m.At(y, x))
		if size := math.Abs(excess); size > slack+1e-15*math.Abs(logMass[x]+logMass[y]) && size > worst {
			worst = size
			err = fmt.Errorf("metro: the matrix is not reversible: π[%d]·M[%d, %d] is %.12g times π[%d]·M[%d, %d], and they must be equal", x, x, y, math.Exp(excess), y, y, x)
		}
	}
	return err
}
