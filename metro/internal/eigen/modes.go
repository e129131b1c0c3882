package eigen

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// A Mode is a unit eigenvector of A.
type Mode struct {
	Psi []wide.Float
	// Floor is the least √π at which φ = ψ/√π is accurate. It is zero unless the tail is out of
	// reach: when the eigenvalue is within rounding of one that belongs to the tail itself, φ there
	// depends on their difference.
	Floor wide.Float
}

// modes returns the eigenvectors of the eigenvalue 0, and then those that were asked for.
func (s *solver) modes(zeros [][]wide.Float, grid *multigrid.Hierarchy) ([]Mode, error) {
	n := s.net.Len()
	root, logRoot := make([]float64, n), make([]float64, n)
	for i, v := range zeros[0] {
		root[i], logRoot[i] = v.Float64(), v.Log()
	}
	fixBases(s.net, root, s.known, s.count)
	floors := make([]wide.Float, s.count)
	tails := 0 // the modes below one with a tail must be sound too, to be projected out of it
	for j, p := range s.known[:s.count] {
		if floors[j] = noiseFloor(p.vector, logRoot); !floors[j].IsZero() {
			tails = j + 1
		}
	}

	var modes []Mode
	var sound []soundMode
	var unsound [][]wide.Float
	for _, psi := range zeros {
		modes = append(modes, Mode{Psi: psi})
		if tails > 0 {
			sound = append(sound, soundMode{psi: psi, peak: peakOf(psi, zeros[0])})
		}
	}
	for j, p := range s.known[:s.count] {
		m := Mode{Psi: make([]wide.Float, n)}
		var err error
		if j < tails {
			t := newTail(s.ctx, fmt.Sprintf("refining eigenfunction %d of %d", j+1, s.count), m.Psi, p.vector, zeros[0])
			if err = s.regrow(t, p.value, sound, grid); err == nil {
				sound, err = admit(sound, soundMode{m.Psi, p.value.Float64(), peakOf(m.Psi, zeros[0])})
			}
		}
		if err != nil && (grid != nil || !errors.Is(err, ErrNotConverged)) {
			return nil, err
		}
		if err != nil || j >= tails {
			vec.Widen(m.Psi, p.vector)
			m.Floor, unsound = floors[j], append(unsound, m.Psi)
		}
		modes = append(modes, m)
	}
	if tails > 0 {
		others := vectors(sound)
		for _, psi := range unsound {
			orthonormalise(psi, others)
			others = append(others, psi)
		}
	}
	return modes, nil
}

// A soundMode is an eigenvector whose tail is accurate.
type soundMode struct {
	psi   []wide.Float
	value float64
	peak  wide.Float // of |φ|
}

// admit makes m orthonormal to the sound modes and appends it, unless that would spoil its tail.
func admit(sound []soundMode, m soundMode) ([]soundMode, error) {
	var harmless [][]wide.Float
	for _, other := range sound {
		if !m.swampedBy(other) {
			harmless = append(harmless, other.psi)
		} else if math.Abs(wide.Dot(m.psi, other.psi).Float64()) > 5*tailTolerance {
			return sound, ErrNotConverged
		}
	}
	orthonormalise(m.psi, harmless)
	return append(sound, m), nil
}

// swampedBy reports whether the error of projecting other out of m could show in m's φ.
func (m soundMode) swampedBy(other soundMode) bool {
	const leverage = 1e3
	limit := m.peak.Scale(leverage).Div(other.peak)
	if wide.From(1).Less(limit) {
		return false
	}
	var overlap wide.Float
	for i, v := range m.psi {
		overlap.Accumulate(v.Mul(other.psi[i]).Abs())
	}
	return limit.Less(overlap.Normal())
}

func peakOf(psi, root []wide.Float) wide.Float {
	peak, _ := norms(root, len(psi), func(i int) (int, wide.Float) { return i, psi[i] })
	return peak
}

func vectors(modes []soundMode) [][]wide.Float {
	psi := make([][]wide.Float, len(modes))
	for j, m := range modes {
		psi[j] = m.psi
	}
	return psi
}

// orthonormalise corrects a vector that is nearly a unit vector orthogonal to the others.
func orthonormalise(psi []wide.Float, others [][]wide.Float) {
	project(psi, others)
	scale := wide.From(1).Div(wide.Dot(psi, psi).Sqrt())
	for i, v := range psi {
		psi[i] = v.Mul(scale)
	}
}

// project removes from psi its components along some orthonormal vectors.
func project(psi []wide.Float, others [][]wide.Float) {
	overlap := make([]wide.Float, len(others))
	par.For(len(others), func(j int) { overlap[j] = wide.Dot(others[j], psi) })
	par.Blocks(len(psi), func(lo, hi int) {
		for j, c := range overlap {
			wide.Axpy(c.Neg(), others[j][lo:hi], psi[lo:hi])
		}
		for i := lo; i < hi; i++ {
			psi[i] = psi[i].Normal()
		}
	})
}

// regrow uses the factor at hand if that soon converges. Otherwise it pays for new ones, with
// ever closer shifts, which converge faster and round worse.
func (s *solver) regrow(t *tail, value wide.Float, lower []soundMode, grid *multigrid.Hierarchy) error {
	if grid != nil {
		return t.regrow(relaxByMultigrid(grid, s.nulls, value.Float64()), lower, 30)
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
		return t.regrow(op.relaxer(value), lower, 200)
	}
	err := ErrNotConverged
	apart := s.separation(value.Float64())
	if resolves && apart > 1e-2 {
		err = t.regrow(op.relaxer(value), lower, 3)
	}
	for _, closeness := range []float64{1e-5, 1e-8, 1e-11} {
		if !errors.Is(err, ErrNotConverged) || closeness > apart {
			continue
		}
		var relax relaxer
		if relax, err = s.relaxNear(value.Float64(), closeness); err == nil {
			// The shift itself damps all but the nearest lower modes.
			far := func(m soundMode) bool { return m.value < value.Float64()*(1-100*closeness) }
			err = t.regrow(relax, slices.DeleteFunc(slices.Clone(lower), far), 6)
		}
	}
	return err
}

// separation returns the relative distance from an eigenvalue to the nearest other that is known.
// An iteration that cannot tell the two apart would seem to have settled.
func (s *solver) separation(value float64) float64 {
	apart := 1.0
	for _, p := range s.known {
		if d := math.Abs(p.value.Float64()/value - 1); d > sameValue {
			apart = min(apart, d)
		}
	}
	return apart
}

// relaxNear returns inverse iteration with a shift just below an eigenvalue.
func (s *solver) relaxNear(value, closeness float64) (relaxer, error) {
	plan, err := s.freePlan()
	if err != nil {
		return nil, err
	}
	diagonal := s.net.Leave()
	for i := range diagonal {
		diagonal[i] -= value * (1 - closeness)
	}
	system := s.system(plan)
	system.Diagonal = diagonal
	solver, err := linsolve.New(s.ctx, system)
	if errors.Is(err, elim.ErrSingular) {
		return nil, ErrNotConverged
	} else if err != nil {
		return nil, err
	}
	return func(dst, psi []wide.Float) {
		// The error of the eigenvalue is not small beside the shift, so the gain is measured.
		solver.SolveWide(dst, psi, wide.From(value*closeness))
		gain := wide.Dot(psi, dst).Div(wide.Dot(psi, psi))
		for i, v := range dst {
			dst[i] = v.Div(gain)
		}
	}, nil
}
