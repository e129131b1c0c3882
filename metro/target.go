package metro

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro/internal/ieee"
)

// Function is a real function of one, two, three or any number of coordinates.
// The slice form is given a copy of the point, which it may change. The next call reuses the copy.
type Function interface {
	~func(float64) float64 | ~func(x, y float64) float64 | ~func(x, y, z float64) float64 | ~func([]float64) float64
}

// A Target is a probability law on R^d, or on a box in it, known up to a constant factor.
//
// Its methods return changed copies, so one Target can be put on several boxes. A mistake in
// building one, such as a negative temperature, is kept in [Target.Err] and reported by the
// function that uses it.
//
// The function behind a Target is only called from the goroutine that asked for the work, unless
// the context says otherwise (see [WithCloner]). Its panics reach that caller.
type Target struct {
	f        func([]float64) float64
	original any // the Function that f wraps
	form     form
	kT       float64
	dim      int       // 0 until it is known
	bounds   []float64 // lo, hi for all axes, or for each
	periodic []int     // sorted
	torus    bool      // every axis is periodic
	err      error
}

// form says what the values of a target's function are.
type form int

const (
	energyForm form = iota
	densityForm
	logDensityForm
)

func (f form) String() string { return [...]string{"energy", "density", "log density"}[f] }

// Boltzmann returns the law with density exp(-U/kT). An energy of +Inf forbids a point.
// A walk may have kT = 0; a grid may not.
func Boltzmann[F Function](U F, kT float64) Target {
	t := newTarget(U, energyForm, kT)
	if !(kT >= 0) {
		return t.fail("kT is %v: a temperature must be zero or more", kT)
	}
	return t
}

// Density returns the law whose density is proportional to f. Prefer [LogDensity] where f
// could overflow or underflow.
func Density[F Function](f F) Target { return newTarget(f, densityForm, 1) }

// LogDensity returns the law whose density is proportional to exp(f). A value of -Inf forbids
// a point.
func LogDensity[F Function](f F) Target { return newTarget(f, logDensityForm, 1) }

func newTarget[F Function](f F, form form, kT float64) Target {
	t := Target{original: f, form: form, kT: kT}
	if t.f, t.dim = onSlices(f); t.f == nil {
		return t.fail("the %v is a nil function", form)
	}
	return t
}

// On restricts the target to a box: On(lo, hi) on every axis, or On(xlo, xhi, ylo, yhi, ...)
// with a pair for each. Several pairs also give a func([]float64) its dimension.
func (t Target) On(lo, hi float64, more ...float64) Target {
	t.bounds = append([]float64{lo, hi}, more...)
	if len(more)%2 != 0 {
		return t.fail("On has %d bounds: give one pair lo, hi for all axes, or a pair for each", len(t.bounds))
	}
	for pair := range slices.Chunk(t.bounds, 2) {
		if !(pair[0] < pair[1]) {
			return t.fail("On has the interval [%v, %v]: lo must be less than hi", pair[0], pair[1])
		}
	}
	if pairs := len(t.bounds) / 2; pairs > 1 {
		if t.dim != 0 && t.dim != pairs {
			return t.fail("On has %d pairs of bounds for a target of dimension %d: give one pair for all axes, or a pair for each", pairs, t.dim)
		}
		t.dim = pairs
	}
	return t
}

// maxDim is the highest dimension of a target. At this size its box takes 160 MB, and the steps that
// a walk draws at a time take 10 GB.
const maxDim = 10_000_000

// InDim gives a func([]float64) its dimension, which may be up to 10,000,000.
func (t Target) InDim(d int) Target {
	switch {
	case d < 1:
		return t.fail("InDim(%d): the dimension must be at least 1", d)
	case d > maxDim:
		return t.fail("InDim(%d): the dimension, which is the number of coordinates of one point, can be at most %d", d, maxDim)
	case t.dim != 0 && t.dim != d:
		return t.fail("InDim(%d) on a target of dimension %d: only a func([]float64) needs InDim", d, t.dim)
	}
	t.dim = d
	return t
}

// Periodic joins the two ends of the box along the given axes, counted from 0, or along all
// of them if none is given.
func (t Target) Periodic(axes ...int) Target {
	t.periodic, t.torus = slices.Sorted(slices.Values(axes)), len(axes) == 0
	return t
}

// fail keeps the first mistake.
func (t Target) fail(format string, args ...any) Target {
	if t.err == nil {
		t.err = fmt.Errorf("metro: "+format, args...)
	}
	return t
}

// Err says what is wrong with the target. The other accessors need it to be nil.
func (t Target) Err() error {
	switch {
	case t.err != nil:
		return t.err
	case t.f == nil:
		return errors.New("metro: the target is empty: make one with Boltzmann, Density or LogDensity")
	case t.dim == 0:
		return errors.New("metro: a func([]float64) has no dimension: add .InDim(d), or give On a pair of bounds for each axis")
	}
	for _, axis := range t.periodic {
		if axis < 0 || axis >= t.dim {
			return fmt.Errorf("metro: Periodic names axis %d, but the axes are 0 to %d", axis, t.dim-1)
		}
	}
	for axis := range t.dim {
		if !t.IsPeriodic(axis) {
			continue
		}
		if lo, hi := t.interval(axis); math.IsInf(hi-lo, 0) {
			return fmt.Errorf("metro: periodic axis %d needs finite bounds: add .On(lo, hi)", axis)
		}
	}
	return nil
}

// Dim returns the number of coordinates.
func (t Target) Dim() int { return t.dim }

// Box returns the bounds on each axis, or nil if there are none. A bound may be infinite.
func (t Target) Box() (lo, hi []float64) {
	if t.bounds == nil || t.err != nil {
		return nil, nil
	}
	lo, hi = make([]float64, t.dim), make([]float64, t.dim)
	for axis := range t.dim {
		lo[axis], hi[axis] = t.interval(axis)
	}
	return lo, hi
}

// interval returns the bounds on one axis, which are infinite if there is no box.
func (t *Target) interval(axis int) (lo, hi float64) {
	if t.bounds == nil {
		return math.Inf(-1), math.Inf(1)
	}
	i := 2 * axis % len(t.bounds)
	return t.bounds[i], t.bounds[i+1]
}

// IsPeriodic reports whether the two ends of an axis are joined.
func (t Target) IsPeriodic(axis int) bool {
	_, listed := slices.BinarySearch(t.periodic, axis)
	return t.torus || listed
}

// KT returns the temperature: that given to [Boltzmann], and 1 for the other forms.
func (t Target) KT() float64 { return t.kT }

// EnergyAt returns the energy at x, such that the density is exp(-energy/KT). It is +Inf at a
// forbidden point. It does not look at the box, and leaves x as it is. It fails if the density is
// NaN, infinite or negative.
func (t *Target) EnergyAt(x []float64) (float64, error) {
	value := t.f(x)
	energy := value
	switch t.form {
	case densityForm:
		energy = -ieee.Log(value)
	case logDensityForm:
		energy = -value
	}
	if !(energy >= -math.MaxFloat64) {
		return 0, badValue(t.form, value, "at "+formatPoint(x))
	}
	return energy, nil
}

// LogAt returns the logarithm of the unnormalised density at x, which is -EnergyAt(x)/KT.
// It fails where EnergyAt does, and at kT = 0.
func (t *Target) LogAt(x []float64) (float64, error) {
	energy, err := t.EnergyAt(x)
	if err != nil {
		return 0, err
	}
	if t.kT == 0 {
		return 0, errors.New("metro: a target with kT = 0 has no density: use a positive kT")
	}
	if math.IsInf(energy, 1) {
		return math.Inf(-1), nil
	}
	l := -energy / t.kT
	if math.IsInf(l, 0) {
		return 0, fmt.Errorf("metro: energy/kT = %v/%v overflows at %s: raise kT", energy, t.kT, formatPoint(x))
	}
	return l, nil
}

// String describes the target in one line.
func (t Target) String() string {
	if err := t.Err(); err != nil {
		return "invalid target (" + err.Error() + ")"
	}
	s := fmt.Sprintf("%d-D %v", t.dim, t.form)
	if t.form == energyForm {
		s += fmt.Sprintf(" at kT = %v", t.kT)
	}
	if lo, hi := t.Box(); lo != nil {
		s += " on " + formatBox(lo, hi)
	}
	return s
}

// badValue refuses a value that no density can have.
func badValue(f form, value float64, where string) error {
	rule := [...]string{
		energyForm:     "finite, or +Inf to forbid the point",
		densityForm:    "finite and not negative (give its logarithm if it overflows)",
		logDensityForm: "finite, or -Inf to forbid the point",
	}
	return fmt.Errorf("metro: the %v is %v %s: it must be %s", f, value, where, rule[f])
}

func formatPoint(x []float64) string {
	return "(" + formatAxes(len(x), ", ", func(i int) string { return fmt.Sprintf("%.10g", x[i]) }) + ")"
}

func formatBox(lo, hi []float64) string {
	return formatAxes(len(lo), " x ", func(i int) string { return fmt.Sprintf("[%v, %v]", lo[i], hi[i]) })
}

// formatAxes joins a text for each axis, as far as one would read.
func formatAxes(dim int, separator string, text func(axis int) string) string {
	const maxShown = 100
	var parts []string
	for axis := range min(dim, maxShown) {
		parts = append(parts, text(axis))
	}
	if dim > maxShown {
		parts = append(parts, fmt.Sprintf("... %d more", dim-maxShown))
	}
	return strings.Join(parts, separator)
}
