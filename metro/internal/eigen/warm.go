package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// ErrColdStart reports that [Near] could not confirm an answer, so that [Lowest] is needed.
var ErrColdStart = errors.New("the guesses did not lead to a confirmed eigenvector")

const (
	// With masses down to e^-warmSpan, √m times a rounding error is a normal float64, and the rule of
	// package linsolve allows float64 for the shifts that are used here.
	warmSpan = 1200
	// Rounding the vector leaves its eigenvalue in doubt by ε² over the offset of the shift. Below this
	// that is more than WorstError.
	warmFloor = 1e-15

	// The shift lies above the window by this fraction of its gap, the distance to the nearest eigenvalue
	// outside. A step multiplies the error of a simple eigenvector by as much.
	shiftOffset = 1e-3
	// A window is widened until its width is at most windowWidth times its gap, and the gap is at least
	// relativeGap times its eigenvalues and at least leastGap. The first bounds the rate of convergence. The
	// others keep the offset a million times the rounding error of A.
	windowWidth, relativeGap, leastGap = 0.05, 1e-3, 1e-6
	// A wider window, or more steps, would cost about as much as Lowest.
	widestWindow, warmSteps = 8, 12

	// warmTolerance bounds the angle to the true eigenspace, and the last change of φ at every state over
	// 1 + |φ|. The error that is left after that change is smaller by the rate of convergence.
	warmTolerance = 1e-6
)

// A Window holds consecutive eigenpairs of A, ascending. No other eigenvalue is a copy of one of them.
type Window struct {
	First  int // the rank of the first
	Values []wide.Float
	Errors []float64 // relative
	Modes  []Mode
}

// Near finds the eigenvector of A that is nearest to a target, and those of the eigenvalues close to its own.
// The guesses must nearly span it and all the eigenvectors below it, other than √π, and are overwritten.
// Near costs one factorisation and about three solves for each vector. If it cannot confirm its answer,
// it returns ErrColdStart.
//
// The Rayleigh-Ritz method on the guesses gives upper bounds θ on the eigenvalues, and a window of them
// around the target. Inverse iteration with a shift s just above the window refines its vectors. The
// ranks are then proved, whatever the guesses lack. The negative pivots of A - s count the eigenvalues
// below s. The bounds θ put all but the window's share of them below the window, and the residuals
// show that the window holds the rest.
func Near(ctx context.Context, g *network.Network, guesses [][]float64, target []float64) (*Window, error) {
	w, err := near(ctx, g, guesses, target)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, ErrColdStart
	}
	return w, nil
}

// SuitsNear reports whether [Near] is worth trying for an eigenvalue of about a given size and rank. It is not
// where Lowest would find that many by multigrid for less than a factorisation costs.
func SuitsNear(ctx context.Context, g *network.Network, value wide.Float, rank int) bool {
	if g.Pieces > 1 || value.Float64() < warmFloor || g.Span() > warmSpan {
		return false
	}
	// Counting one more allows for the solves of a search, which Near saves.
	costly, err := (&solver{ctx: ctx, net: g, wantVectors: true, count: rank + 1}).eliminationIsCostly()
	return err == nil && !costly
}

func near(ctx context.Context, g *network.Network, guesses [][]float64, target []float64) (*Window, error) {
	plan, err := elim.Analyse(ctx, g)
	if err != nil {
		return nil, err
	}
	a := newGenerator(g)
	for _, v := range guesses {
		a.centre(v)
		vec.Scale(1/vec.Norm(v), v)
	}
	pairs, err := rayleighRitz(guesses, a.images(guesses))
	if err != nil {
		return nil, err
	}
	along, overlaps := vec.Inners(guesses, target), make([]float64, len(pairs))
	for i, p := range pairs {
		overlaps[i] = math.Abs(floats.Dot(p.vector, along))
	}
	w := windowAround(pairs, floats.MaxIdx(overlaps))
	if w.hi-w.lo > widestWindow {
		return nil, ErrColdStart
	}

	diagonal := slices.Clone(a.leave)
	floats.AddConst(-w.shift, diagonal)
	factor, negative, err := plan.Shifted(ctx, 1, diagonal)
	if err != nil || negative != 1+w.hi {
		return nil, ErrColdStart
	}
	vec.Rotate(guesses, coefficients(pairs[w.lo:w.hi]))
	return w.refine(ctx, a, factor, guesses[:w.hi-w.lo])
}

// A window is the Ritz pairs from lo up to hi, counted from the first above λ0.
type window struct {
	lo, hi int
	below  float64 // the Ritz value before them. It is -Inf for λ0, whose eigenvector is projected out.
	shift  float64
}

// windowAround returns the narrowest window that holds pair i and stands apart from the other pairs.
func windowAround(pairs []ritz, i int) window {
	for w := (window{lo: i, hi: i + 1}); ; {
		bottom, top, above := pairs[w.lo].theta, pairs[w.hi-1].theta, math.Inf(1)
		if w.below = math.Inf(-1); w.lo > 0 {
			w.below = pairs[w.lo-1].theta
		}
		if w.hi < len(pairs) {
			above = pairs[w.hi].theta
		}
		switch gap := min(bottom-w.below, above-top); {
		case gap >= max((top-bottom)/windowWidth, relativeGap*top, leastGap):
			if math.IsInf(gap, 1) {
				gap = max(top, leastGap)
			}
			w.shift = top + shiftOffset*gap
			return w
		case bottom-w.below < above-top:
			w.lo--
		default:
			w.hi++
		}
	}
}

// refine takes each x to x - (A - s)⁻¹(A - θ)x. That is inverse iteration, in a form in which the error of
// a solve without pivoting is relative to the correction.
func (w window) refine(ctx context.Context, a *generator, factor *elim.Factor[float64], x [][]float64) (*Window, error) {
	change, before := math.Inf(1), math.Inf(1)
	for step := 0; ctx.Err() == nil; step++ {
		residuals := a.images(x)
		pairs, err := rayleighRitz(x, residuals)
		if err != nil || len(pairs) < len(x) {
			break
		}
		vec.Rotate(x, coefficients(pairs))
		vec.Rotate(residuals, coefficients(pairs))
		for i, p := range pairs {
			vec.Axpy(-p.theta, x[i], residuals[i])
		}
		if change <= warmTolerance {
			if confirmed := w.confirm(a.net, pairs, x, residuals); confirmed != nil {
				return confirmed, nil
			}
		}
		// The first steps may change φ by as much as it is where π is tiny.
		if step == warmSteps || step > 2 && !(change < before/2) {
			break
		}
		change, before = 0, change
		factor.SolveBlock(residuals, residuals)
		for i, r := range residuals {
			a.centre(r)
			for state, d := range r {
				x[i][state] -= d
				change = max(change, math.Abs(d)/(math.Abs(x[i][state])+a.null[state]))
			}
		}
	}
	return nil, ErrColdStart
}

// confirm returns the pairs if their residuals R prove them, and otherwise nil. With every other eigenvalue at
// least δ away, the angle to the eigenspaces is at most ‖R‖/δ (Davis and Kahan), and the error of an
// eigenvalue is at most ‖R‖²/δ (Mathias).
func (w window) confirm(g *network.Network, pairs []ritz, x, residuals [][]float64) *Window {
	var norm float64
	for _, r := range residuals {
		norm = math.Hypot(norm, vec.Norm(r))
	}
	top := pairs[len(pairs)-1].theta
	delta := min(w.shift-top, pairs[0].theta-w.below)
	if !(norm < warmTolerance*delta) {
		return nil
	}
	confirmed := &Window{First: 1 + w.lo}
	for i, p := range pairs {
		// The rest is rounding: of the projected matrix, and of the log masses.
		err := (norm*norm/delta+16*epsilon*top)/p.theta + 4*epsilon*g.Span()
		if !(0 < err && err <= WorstError) {
			return nil
		}
		m := Mode{Psi: make([]wide.Float, g.Len())}
		vec.Widen(m.Psi, x[i])
		confirmed.Values, confirmed.Errors = append(confirmed.Values, wide.From(p.theta)), append(confirmed.Errors, err)
		confirmed.Modes = append(confirmed.Modes, m)
	}
	return confirmed
}
