package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/wide"
)

// epsilon is the spacing of float64 at 1, which comments call ε.
const epsilon = 0x1p-52

// A solver finds the lowest eigenvalues of sign·A, other than the zeros of A.
type solver struct {
	ctx  context.Context
	net  *network.Network
	sign float64 // 1, or -1 to find the top of the spectrum
	components
	count       int  // of the eigenvalues asked for
	wantVectors bool // whether their eigenvectors are asked for too

	known      []pair // ascending
	moreCopies bool   // the search for copies of the last eigenvalue was cut short
	seed       uint64 // of the latest starting vector

	scratch *budget.Scratch // for the factors and the known vectors, or nil

	op operator
	// These two are reset whenever a search succeeds.
	lastResort bool // no better operator can be made, so op gets maxSteps
	triedScale bool // σ has already been set from logScale

	// These are made when first needed.
	plan    *elim.Plan
	scales  []float64 // from [network.Network.LogScales]
	leave   []float64 // the total rate out of each state
	maxRate float64   // the greatest of those
}

// solve finds the pairs and then calls finish: with a preconditioned matrix if that serves for both, and
// otherwise by elimination, with nil.
func (s *solver) solve(finish func(preconditioned) error) error {
	costly, err := s.eliminationIsCostly()
	if err != nil {
		return err
	}
	if costly {
		if err := s.withoutElimination(finish); !yields(err) {
			return err
		}
		s.known, s.moreCopies = nil, false
	}
	if err := s.useInverse(wide.Float{}); err != nil {
		return err
	}
	if err := s.byLanczos(); err != nil {
		return err
	}
	return finish(nil)
}

// withoutElimination tries the methods whose cost is linear in the arcs.
func (s *solver) withoutElimination(finish func(preconditioned) error) error {
	try := func(matrix preconditioned, limits davidsonLimits) error {
		if err := s.byDavidson(matrix, limits); err != nil {
			return err
		}
		return finish(matrix)
	}
	// The tails of an eigenvector are refined in float64, which must hold √π and the squares of φ.
	const widestForVectors = 600
	err, plainServes := errUnconfirmed, !s.wantVectors || s.net.Span() <= widestForVectors
	if !s.wantVectors && s.count == 1 {
		err = s.byReduction()
	}
	if yields(err) && plainServes && s.net.Lattice == nil { // a graph of moves has many arcs and a small diameter
		err = try(s.newPlain(), quickLimits)
	}
	if !yields(err) {
		return err
	}
	grid, err := multigrid.New(s.ctx, s.net)
	if err == nil {
		return try(grid, multigridLimits)
	}
	if plainServes && errors.Is(err, multigrid.ErrUnsuited) {
		return try(s.newPlain(), plainLimits)
	}
	return err
}

// yields reports whether an error only hands the work over to the next method.
func yields(err error) bool {
	return errors.Is(err, multigrid.ErrUnsuited) || errors.Is(err, errUnconfirmed) || errors.Is(err, ErrNotConverged)
}

// eliminationIsCostly reports whether a factorisation costs more than multigrid does, which takes some
// hundred cycles for each eigenvector, each linear in the states. Multigrid needs a connected chain.
func (s *solver) eliminationIsCostly() (bool, error) {
	// These break-even points are empirical, and are those of one eigenvalue. The second is reached by
	// a cube of side 22. Each further eigenvector raises them by perVector times as much.
	const (
		leastStates                    = 4000
		sectionWorkPerState            = 1e4
		workPerState                   = 2e4
		perVector                      = 2
		widthWorkPerState, leastDegree = 1e6, 6 // a tree is wide too, and cheap
	)
	n := float64(s.net.Len())
	if n < leastStates || len(s.nulls) > 1 {
		return false, nil
	}
	var ratio float64 // of the work to its break-even point
	if l := s.net.Lattice; l != nil {
		// The work is of the order of the cube of the largest separator, a cross-section. That saves ordering the states.
		section := n / float64(slices.Max(l.Shape))
		ratio = section * section * section / (sectionWorkPerState * n)
	} else if width := float64(s.net.Width()); !s.wantVectors && len(s.net.To) >= leastDegree*s.net.Len() && width*width*width > widthWorkPerState*n {
		return true, nil // ordering such a graph takes longer than finding its gap
	} else {
		plan, err := s.analyse()
		if err != nil {
			return false, err
		}
		ratio = plan.Work() / (workPerState * n)
	}
	if ratio <= 1 || !s.wantVectors || ratio > 1+perVector*float64(s.count-1) {
		return ratio > 1, nil
	}
	plan, err := s.analyse()
	return err == nil && !plan.Fits(), err
}

func (s *solver) analyse() (*elim.Plan, error) {
	if s.plan == nil {
		plan, err := elim.Analyse(s.ctx, s.net)
		if err != nil {
			return nil, err
		}
		s.plan, plan.Scratch = plan, s.scratch
	}
	return s.plan, nil
}

// planForNewFactor returns the plan, and drops s.op so that two factors are never held at once.
func (s *solver) planForNewFactor() (*elim.Plan, error) {
	s.op = nil
	return s.analyse()
}

// system describes the conditioning of A on centred vectors. Its decay serves for A + σ too, as σ is
// never far below the gap. Errors need only be small in the norms of φ, so the depth is 0.
func (s *solver) system(plan *elim.Plan) linsolve.System {
	return linsolve.System{Plan: plan, Span: s.net.Span(), LogDecay: func() float64 {
		// By the path bound along the spanning tree of the estimates, the gap is at least about the first over n².
		return s.logScale(0) - 2*math.Log(float64(s.net.Len()))
	}}
}

// logScale estimates the logarithm of a non-zero eigenvalue, counted from 0. If the context is
// done it returns 0, and the factorisation that follows reports that.
func (s *solver) logScale(j int) float64 {
	if s.scales == nil {
		var err error
		if s.scales, err = s.net.LogScales(s.ctx); err != nil {
			return 0
		}
	}
	return s.scales[j]
}

// norm bounds ‖A‖, by Gershgorin's theorem for I - M.
func (s *solver) norm() float64 {
	if s.maxRate == 0 {
		s.maxRate = slices.Max(s.diagonal(1, 0))
	}
	return 2 * s.maxRate
}

// diagonal returns that of sign·A - shift.
func (s *solver) diagonal(sign, shift float64) []float64 {
	if s.leave == nil {
		s.leave = s.net.Leave()
	}
	diagonal := make([]float64, len(s.leave))
	for i, leave := range s.leave {
		diagonal[i] = sign*leave - shift
	}
	return diagonal
}

// random fills v with new numbers in (-1, 1) at each call, and the same ones in every run. They come
// from SplitMix64, which can make each element from its index alone.
func (s *solver) random(v []float64) {
	s.seed++
	seed := s.seed
	par.Blocks(len(v), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			z := (seed<<32 + uint64(i) + 1) * 0x9e3779b97f4a7c15
			z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
			z = (z ^ z>>27) * 0x94d049bb133111eb
			v[i] = float64(int64(z^z>>31)) / (1 << 63)
		}
	})
}

// leastWeight is the least factor by which lightTailed scales an element. A search that gains the 14 digits
// of an eigenvector magnifies as much any other that it should find. So this and missRisk leave two to spare.
const leastWeight = 1e-6

// lightTailed is like random, but is small where π is. So then are the errors of a search that starts from it.
func (s *solver) lightTailed(v []float64) {
	s.random(v)
	par.Blocks(len(v), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			v[i] *= max(s.net.Root[i], leastWeight)
		}
	})
}
