package lab

import (
	"errors"
	"fmt"
	"math"

	"metrolab/kernel/lab/host"
	"metrolab/metro"
	"metrolab/metro/fig"
)

const (
	familyModes = 6
	modeControl = "mode"
)

// ExploreFamily shows an eigenfunction of a chain that depends on a parameter, beside the diagram of
// the six lowest levels:
//
//	lab.ExploreFamily("kT", 0.05, 1, func(kT float64) *metro.Chain {
//		return lab.Grid(128, metro.Boltzmann(U, kT).On(-2, 2))
//	})
//
// A slider of the given name runs from lo to hi, on a logarithmic scale if lo > 0 and hi ≥ 20·lo. Mode j
// is the eigenfunction of λj at lo, and keeps its identity and its sign through crossings. A click on
// the diagram chooses a mode and a value. The other controls are those of [Explore].
//
// It first follows the levels with [FollowFamily], so the function must give the same chain whenever
// it is given the same value.
func ExploreFamily(name string, lo, hi float64, family func(float64) *metro.Chain) {
	e := &familyExplorer{name: name, lo: lo, hi: hi, user: family}
	if err := e.check(); err != nil {
		host.Get().Fail(err)
	}
	modes := familyModes
	c := e.chain(lo)
	if c != nil && c.Len() > 0 {
		modes = min(modes, c.Len()-c.Removed()-1)
	}
	if modes == 0 {
		host.Get().Fail(fmt.Errorf("lab: at %s = %v the chain has one state, and so no mode to follow; start where it has more", name, lo))
	}
	e.family = FollowFamily(lo, hi, modes, e.chain)
	if c.Dim() > 3 {
		slowest := BranchAt(e.family, 1, lo)
		e.opening = openingPlane(slowest, len(slowest.Values)-1)
	}
	Interact(e.draw)
}

type familyExplorer struct {
	name    string
	lo, hi  float64
	user    func(float64) *metro.Chain
	family  *metro.Family
	opening fig.Plane // for its axes

	// The latest mode is kept, so that a change of view solves nothing.
	value    float64
	mode     int
	spectrum *metro.Spectrum // ends at the mode
}

func (e *familyExplorer) check() error {
	switch {
	case e.user == nil:
		return errors.New("lab: ExploreFamily got a nil function; give a func(float64) *metro.Chain")
	case !(e.lo < e.hi) || math.IsInf(e.hi-e.lo, 0):
		return fmt.Errorf("lab: the parameter %q runs from %g to %g; give two finite numbers, the smaller first", e.name, e.lo, e.hi)
	case e.name == modeControl:
		return fmt.Errorf("lab: ExploreFamily has a control %q of its own; give the parameter another name", e.name)
	}
	return nil
}

// chain calls the user's function. A failure in it ends the cell with an error that knows nothing of the
// value, so that is printed, unless the slider is there to show it.
func (e *familyExplorer) chain(a float64) *metro.Chain {
	returned := false
	defer func() {
		if !returned && e.family == nil {
			fmt.Fprintf(host.Get().Stderr(), "ExploreFamily stopped in its function, at %s = %v\n", e.name, a)
		}
	}()
	c := e.user(a)
	returned = true
	return c
}

func (e *familyExplorer) draw(c *Controls) any {
	var a float64
	if e.family.Logarithmic {
		a = c.LogSlider(e.name, e.lo, e.hi, math.Sqrt(e.lo)*math.Sqrt(e.hi))
	} else {
		a = c.Slider(e.name, e.lo, e.hi, e.lo/2+e.hi/2)
	}
	j := c.IntSlider(modeControl, 1, e.family.Levels.Len(), 1)
	show := fig.Aspect(c.choice("view", aspects, 0))
	if e.spectrum == nil || a != e.value || j != e.mode {
		e.spectrum = BranchAt(e.family, j, a)
		e.value, e.mode = a, j
	} else {
		warn(e.spectrum) // as BranchAt does, so that the notes too depend only on the controls
	}
	view := askView(c, e.spectrum.Chain, e.opening, show)
	c.onClick(e.chooseLevel)
	return fig.Panels(fig.ModeView(e.spectrum, len(e.spectrum.Values)-1, view), e.diagram()).Widths(4, 3).Resize(880, 420)
}
