package eigen

import (
	"errors"
	"fmt"
	"math"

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

// modes returns the eigenvectors of the eigenvalue 0, and then those that were asked for. One whose
// tail cannot be refined is returned as the search left it, with a Floor. With multigrid that is an
// error instead, so that elimination gets its turn.
func (s *solver) modes(zeros [][]wide.Float, grid *multigrid.Hierarchy) ([]Mode, error) {
	n := s.net.Len()
	root, logRoot := make([]float64, n), make([]float64, n)
	for i, v := range zeros[0] {
		root[i], logRoot[i] = v.Float64(), v.Log()
	}
	fixBases(s.net, root, s.known, s.count)
	floors := make([]wide.Float, s.count)
	tails := 0 // how many to refine: the modes below one with a tail are projected out of it, so they count too
	for j, p := range s.known[:s.count] {
		if floors[j] = noiseFloor(p.vector, logRoot); !floors[j].IsZero() {
			tails = j + 1
		}
	}

	var modes []Mode
	var refined []refinedMode
	var unrefined [][]wide.Float
	for _, psi := range zeros {
		modes = append(modes, Mode{Psi: psi})
		if tails > 0 {
			refined = append(refined, refinedMode{psi: psi, peak: peakOf(psi, zeros[0])})
		}
	}
	for j, p := range s.known[:s.count] {
		m := Mode{Psi: make([]wide.Float, n)}
		var err error
		if j < tails {
			t := newTail(s.ctx, fmt.Sprintf("refining eigenfunction %d of %d", j+1, s.count), m.Psi, p.vector, zeros[0])
			if err = s.refine(t, p.value, refined, grid); err == nil {
				refined, err = appendRefined(refined, refinedMode{m.Psi, p.value.Float64(), peakOf(m.Psi, zeros[0])})
			}
		}
		if err != nil && (grid != nil || !errors.Is(err, ErrNotConverged)) {
			return nil, err
		}
		if err != nil || j >= tails {
			vec.Widen(m.Psi, p.vector)
			m.Floor, unrefined = floors[j], append(unrefined, m.Psi)
		}
		modes = append(modes, m)
	}
	if tails > 0 {
		others := vectorsOf(refined)
		for _, psi := range unrefined {
			orthonormalise(psi, others)
			others = append(others, psi)
		}
	}
	return modes, nil
}

// A refinedMode is an eigenvector whose tail is accurate.
type refinedMode struct {
	psi   []wide.Float
	value float64
	peak  wide.Float // of |φ|
}

// appendRefined makes m orthonormal to the refined modes and appends it, unless that would spoil
// its tail. A mode that cannot be projected out must be orthogonal to it already, to within a few
// times the tolerance of the two.
func appendRefined(refined []refinedMode, m refinedMode) ([]refinedMode, error) {
	var harmless [][]wide.Float
	for _, other := range refined {
		if !m.spoiltBy(other) {
			harmless = append(harmless, other.psi)
		} else if math.Abs(wide.Dot(m.psi, other.psi).Float64()) > 5*tailTolerance {
			return refined, ErrNotConverged
		}
	}
	orthonormalise(m.psi, harmless)
	return append(refined, m), nil
}

// spoiltBy reports whether the error of projecting other out of m could show in m's φ.
//
// Their inner product is off by δ·Σ|ψ·ψ'|, where δ is the relative error of the elements. That
// multiple of the other φ is then left in this one, and it may be at most maxGain·δ of its peak.
func (m refinedMode) spoiltBy(other refinedMode) bool {
	const maxGain = 1e3 // empirical
	limit := m.peak.Scale(maxGain).Div(other.peak)
	if wide.From(1).Less(limit) { // the sum is at most 1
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

func vectorsOf(modes []refinedMode) [][]wide.Float {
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
