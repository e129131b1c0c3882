package spectrum

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// A Level is the eigenpair of one branch in one chain.
type Level struct {
	// Rank is its index in the spectrum, among the Copies of its eigenvalue that start at First.
	Rank, First, Copies int
	Value               wide.Float
	Error               float64 // relative
	Mode                eigen.Mode
	// Warm reports that the eigenvectors of the anchors led to it, and no search was needed.
	Warm bool
}

// At returns branch j in the chain c of a value that lies within the anchors. Its eigenvector is the
// projection, on the eigenspace that takes most of it, of the one at a neighbouring anchor.
func (t *Track) At(ctx context.Context, c *markov.Chain, value float64, j int) (*Level, error) {
	if err := checkMember(c, t.k); err != nil {
		return nil, failedAt(ctx, value, err)
	}
	i, _ := slices.BinarySearchFunc(t.Anchors[1:], value, func(a *Anchor, value float64) int { return cmp.Compare(a.At, value) })
	pair, err := t.pair(ctx, i)
	if err != nil {
		return nil, err
	}
	side := t.guide(i, value, j)
	l, err := findLevel(ctx, c, pair[side], pair[1-side], j)
	if err == nil && l == nil {
		from := &Follower{Branches: pair[side], family: t.family, value: t.Anchors[i+side].At, resolution: visible}
		if err := from.MoveTo(ctx, value); err != nil {
			return nil, err
		}
		l, err = from.level(ctx, c, j)
	}
	if err != nil {
		return nil, failedAt(ctx, value, err)
	}
	return l, nil
}

// guide returns 0 or 1 for the anchor, i or i+1, from which branch j is taken to a value. It is the nearer,
// unless the branch meets another there, since they may part in other directions than they came from.
func (t *Track) guide(i int, value float64, j int) int {
	left, right := t.Anchors[i], t.Anchors[i+1]
	copies := func(a *Anchor) int {
		lo, hi := a.eigenspace(j)
		return hi - lo
	}
	if cmp.Or(cmp.Compare(copies(left), copies(right)), cmp.Compare(value-left.At, right.At-value)) > 0 {
		return 1
	}
	return 0
}

// findLevel looks for branch j in a chain that lies between two anchors: from their eigenvectors, and then
// by a search up to its rank in them. It returns nil if neither finds most of the guide's eigenvector.
func findLevel(ctx context.Context, c *markov.Chain, guide, other *Branches, j int) (*Level, error) {
	byState, err := layOn(guide.Vector(j), guide.Frame.Chain, c)
	if err != nil {
		return nil, err
	}
	target := onNodes(c, byState)
	_, end := guide.eigenspace(j)
	_, otherEnd := other.eigenspace(j)
	end = max(end, otherEnd)

	if sameStates(guide.Frame.Chain, c) && eigen.SuitsNear(ctx, c.Net, guide.Value(j), end-1) {
		// Two more eigenvectors show how far it is to the next level.
		guesses := guide.Frame.guesses(c, end+2)
		if other.Frame != guide.Frame && sameStates(other.Frame.Chain, c) {
			guesses = append(guesses, other.Frame.guesses(c, end+2)...)
		}
		w, err := eigen.Near(ctx, c.Net, guesses, target)
		if err == nil {
			if l := nearestLevel(w, target, guide.Rank(j)); l != nil {
				l.Warm, l.Error = true, l.Error+densityError(c)
				return l, nil
			}
		} else if !errors.Is(err, eigen.ErrColdStart) {
			return nil, err
		}
	}
	w, err := lowestWindow(ctx, c, min(end, c.Net.Len())-1)
	if err != nil {
		return nil, err
	}
	return nearestLevel(w, target, guide.Rank(j)), nil
}

// level returns branch j in the chain that the follower has reached.
func (f *Follower) level(ctx context.Context, c *markov.Chain, j int) (*Level, error) {
	if !f.Frame.answers(c, 0) {
		return nil, errChanged
	}
	w, err := lowestWindow(ctx, c, f.Frame.asked)
	if err != nil {
		return nil, err
	}
	return nearestLevel(w, onNodes(c, f.Vector(j)), f.Rank(j)), nil
}

// lowestWindow solves a chain from rank 1 up to a rank. It leaves out the last eigenspace if that goes on.
func lowestWindow(ctx context.Context, c *markov.Chain, rank int) (*eigen.Window, error) {
	s, err := Lowest(ctx, c, rank)
	if err != nil {
		return nil, err
	}
	end := s.wholeEigenspaces(c)
	return &eigen.Window{First: 1, Values: s.Values[1:end], Errors: s.Errors[1:end], Modes: s.Modes[1:end]}, nil
}

// nearestLevel projects a vector on the eigenspace that takes a majority of it, or returns nil if none does.
// The level gets the rank in that eigenspace that is nearest to the given one.
func nearestLevel(w *eigen.Window, target []float64, rank int) *Level {
	psi := make([]float64, len(target))
	for lo, hi := 0, 0; lo < len(w.Values); lo = hi {
		hi = eigenspaceEnd(w.Values, lo)
		var coef []float64
		for _, m := range w.Modes[lo:hi] {
			vec.Narrow(psi, m.Psi, wide.From(1))
			coef = append(coef, vec.Inner(psi, target))
		}
		if normalise(coef) < majority {
			continue
		}
		at := min(max(rank-w.First, lo), hi-1)
		l := &Level{Rank: w.First + at, First: w.First + lo, Copies: hi - lo, Value: w.Values[at], Error: w.Errors[at]}
		l.Mode.Psi = make([]wide.Float, len(target))
		for i, m := range w.Modes[lo:hi] {
			wide.Axpy(wide.From(coef[i]), m.Psi, l.Mode.Psi)
			l.Mode.Floor = wide.Max(l.Mode.Floor, m.Floor)
		}
		for i, v := range l.Mode.Psi {
			l.Mode.Psi[i] = v.Normal()
		}
		return l
	}
	return nil
}

// guesses returns the eigenvectors from rank 1 up to end, carried to a nearby chain on the same states.
//
// An eigenfunction φ usually changes far less than π does, above all where π is tiny, so it is φ that is
// kept. But a mode that lives where π is tiny would be moved away by that, and keeps its √π·φ instead.
func (f *Frame) guesses(c *markov.Chain, end int) (guesses [][]float64) {
	ratios := make([]float64, c.Net.Len())
	for i, root := range f.Chain.Net.Root {
		ratios[i] = c.Net.Root[i] / root
	}
	for _, byState := range f.psi[1:min(end, len(f.psi))] {
		psi := onNodes(c, byState)
		carried := floats.MulTo(make([]float64, len(psi)), psi, ratios)
		if cos := vec.Inner(psi, carried) / vec.Norm(carried); cos*cos >= majority {
			psi = carried
		}
		guesses = append(guesses, psi)
	}
	return guesses
}

// onNodes returns a copy of a vector without the removed states of a chain.
func onNodes(c *markov.Chain, byState []float64) []float64 {
	psi := make([]float64, c.Net.Len())
	for i := range psi {
		psi[i] = byState[c.Live.Member(int32(i))]
	}
	return psi
}

// Spectrum returns a spectrum of the chain that ends at the level. Its eigenpairs between λ0 and that are NaN.
func (l *Level) Spectrum(c *markov.Chain) *Spectrum {
	n, unknown := c.Net.Len(), wide.From(math.NaN())
	root := eigen.Mode{Psi: make([]wide.Float, n)}
	for i, logMass := range c.Net.LogMass {
		root.Psi[i] = wide.Exp((logMass - c.LogTotal) / 2)
	}
	r := new(eigen.Result)
	add := func(value wide.Float, err float64, first, copies int, m eigen.Mode) {
		r.Values, r.Errors, r.Modes = append(r.Values, value), append(r.Errors, err), append(r.Modes, m)
		r.First, r.Copies = append(r.First, first), append(r.Copies, copies)
	}
	add(wide.Float{}, 0, 0, c.Net.Pieces, root)
	skipped := eigen.Mode{Psi: slices.Repeat([]wide.Float{unknown}, n)}
	for rank := 1; rank < l.Rank; rank++ {
		add(unknown, math.NaN(), rank, 1, skipped)
	}
	add(l.Value, l.Error, l.First, l.Copies, l.Mode)
	return &Spectrum{r}
}
