package eigen

import (
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/wide"
)

// modes appends the eigenvectors that were asked for to those of the eigenvalue 0.
func (s *solver) modes(modes [][]wide.Float, grid *multigrid.Hierarchy) ([][]wide.Float, error) {
	n := s.net.Len()
	root, logRoot := make([]float64, n), make([]float64, n)
	for i, v := range modes[0] {
		root[i], logRoot[i] = v.Float64(), v.Log()
	}
	fixBases(s.net, root, s.known)
	tails := s.count // the modes below one with a tail must be sound too, to be projected out
	for tails > 0 && !hasTail(s.known[tails-1].vector, logRoot) {
		tails--
	}
	for j, p := range s.known[:s.count] {
		psi := make([]wide.Float, n)
		widen(psi, p.vector)
		if j < tails {
			t := newTail(s.ctx, fmt.Sprintf("refining eigenfunction %d of %d", j+1, s.count), psi, modes)
			if err := s.regrow(t, p.value, grid); errors.Is(err, ErrNotConverged) {
				return modes, fmt.Errorf("%w: eigenfunction %d is known only to a relative error of %.1g where π is tiny: ask for fewer, or shrink the box",
					err, len(modes), t.change)
			} else if err != nil {
				return modes, err
			}
		}
		modes = append(modes, psi)
	}
	return modes, nil
}

// regrow uses the factor at hand if that soon converges. Otherwise it pays for a new one.
func (s *solver) regrow(t *tail, value wide.Float, grid *multigrid.Hierarchy) error {
	const brief, long = 3 * tailWindow, 500 * tailWindow
	if grid != nil {
		return t.regrow(relaxByMultigrid(grid, s.nulls, value.Float64()), 30*tailWindow, true)
	}
	op, resolves := s.op.(*inverse)
	if resolves {
		lo, hi := op.window(s.known)
		resolves = lo <= op.theta(value) && op.theta(value) <= hi
	}
	if !wide.From(shiftFloor * s.norm()).Less(value) {
		if !resolves {
			var err error
			if op, err = s.newInverse(value.Scale(1e-3)); err != nil {
				return err
			}
			s.op = op
		}
		return t.regrow(op.relaxer(value.Add(op.sigma)), long, true)
	}
	if resolves {
		if err := t.regrow(op.relaxer(value.Add(op.sigma)), brief, false); !errors.Is(err, ErrNotConverged) {
			return err
		}
	}
	relax, err := s.relaxNear(value.Float64())
	if err != nil {
		return err
	}
	return t.regrow(relax, long, true)
}

// relaxNear returns inverse iteration with a shift close below an eigenvalue. A closer one would
// converge faster, and round worse.
func (s *solver) relaxNear(value float64) (relaxer, error) {
	distance := 1e-4 * value
	for _, p := range s.known {
		if apart := math.Abs(p.value.Float64() - value); apart > 2*sameValue*value {
			distance = min(distance, max(apart/30, 1e-7*value))
		}
	}
	plan, err := s.freePlan()
	if err != nil {
		return nil, err
	}
	diagonal := s.net.Leave()
	for i := range diagonal {
		diagonal[i] -= value - distance
	}
	var f factor
	if s.narrowSuffices() {
		f.narrow, _, err = plan.Shifted(s.ctx, 1, diagonal)
	} else {
		f.wide, err = plan.WideShifted(s.ctx, diagonal)
	}
	solve := f.relaxer(wide.From(distance))
	return func(dst, psi []wide.Float) {
		// The error of the eigenvalue is not small beside the distance, so the gain is measured.
		solve(dst, psi)
		gain := wide.Dot(psi, dst).Div(wide.Dot(psi, psi))
		for i, v := range dst {
			dst[i] = v.Div(gain)
		}
	}, err
}
