package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// A Result holds the lowest eigenvalues of A, ascending, from the first zero.
type Result struct {
	Values []wide.Float
	Errors []float64 // relative
	// First gives for each eigenvalue the index of its first copy, and Copies how many were found.
	First, Copies []int
	// MoreCopies reports that the last eigenvalue may have more copies than were found.
	MoreCopies bool
	// Modes holds the unit eigenvectors ψ. The first is √π.
	Modes []Mode
}

// Gap returns the second eigenvalue of A, which needs two states or more.
func Gap(ctx context.Context, g *network.Network) (wide.Float, error) {
	if g.Pieces > 1 {
		return wide.Float{}, ctx.Err()
	}
	s := &solver{ctx: ctx, net: g, sign: 1, count: 1, pieces: findPieces(g, 1)}
	if err := s.solve(func(*multigrid.Hierarchy) error { return nil }); err != nil {
		return wide.Float{}, err
	}
	return s.known[0].value, nil
}

// Lowest returns the first k + 1 eigenpairs of A, which needs more than k states.
func Lowest(ctx context.Context, g *network.Network, k int) (*Result, error) {
	arrays := 3*(k+1) + 2*min(k, maxWant) + 2*tailWindow + 50
	if err := budget.Check(fmt.Sprintf("finding %d eigenfunctions on %d states", k, g.Len()), 8*float64(arrays)*float64(g.Len())); err != nil {
		return nil, err
	}
	s := &solver{ctx: ctx, net: g, sign: 1, vectors: true, pieces: findPieces(g, k)}
	zeros := min(len(s.heaviest), k+1)
	r, zeroModes := new(Result), s.zeroModes(g, zeros)
	for _, psi := range zeroModes {
		r.Modes = append(r.Modes, Mode{Psi: psi})
		r.add(wide.Float{}, 0, 0, len(s.heaviest))
	}
	if s.count = k + 1 - zeros; s.count == 0 {
		return r, ctx.Err()
	}
	err := s.solve(func(grid *multigrid.Hierarchy) (err error) {
		r.Modes, err = s.modes(zeroModes, grid)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.MoreCopies = s.moreCopies
	for lo, hi := range repeats(s.known) {
		for _, p := range s.known[min(lo, s.count):min(hi, s.count)] {
			r.add(p.value, p.err+s.inputError(p), zeros+lo, hi-lo)
		}
	}
	return r, nil
}

func (r *Result) add(value wide.Float, err float64, first, copies int) {
	r.Values, r.Errors = append(r.Values, value), append(r.Errors, err)
	r.First, r.Copies = append(r.First, first), append(r.Copies, copies)
}

// Highest returns the largest eigenvalue of A, to a small absolute error.
func Highest(ctx context.Context, g *network.Network) (float64, error) {
	s := &solver{ctx: ctx, net: g, sign: -1, count: 1}
	if s.norm() < epsilon*epsilon {
		return 0, ctx.Err()
	}
	if err := s.shiftTo(-s.norm() * (1 + 1e-8)); err != nil {
		return 0, err
	}
	if err := s.iterate(); err != nil {
		return 0, err
	}
	return min(-s.known[0].value.Float64(), s.norm()), nil
}

// solve finds the pairs and then calls finish: with multigrid if that serves for both, and
// otherwise by elimination, with a nil hierarchy.
func (s *solver) solve(finish func(*multigrid.Hierarchy) error) error {
	dear, err := s.eliminationIsDear()
	if err != nil {
		return err
	}
	if dear {
		grid, err := multigrid.New(s.ctx, s.net)
		if err == nil {
			err = s.byMultigrid(grid)
		}
		if err == nil {
			err = finish(grid)
		}
		if !errors.Is(err, multigrid.ErrUnsuited) && !errors.Is(err, errUnconfirmed) && !errors.Is(err, ErrNotConverged) {
			return err
		}
		s.known, s.moreCopies = nil, false
	}
	if err := s.invert(wide.Float{}); err != nil {
		return err
	}
	if err := s.iterate(); err != nil {
		return err
	}
	return finish(nil)
}

// inputError estimates the effect of rounding the log masses: at the states where the eigenvector
// lives, and on the pass above them.
func (s *solver) inputError(p pair) float64 {
	depth := math.Abs(p.value.Log())
	for i, v := range p.vector {
		if math.Abs(v) > tolerance {
			depth -= 2 * v * v * s.net.LogMass[i]
		}
	}
	return 4 * epsilon * depth
}
