package metro

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

// A Spectrum holds the lowest eigenvalues of I - M for a chain, and their eigenfunctions.
type Spectrum struct {
	// Chain is the chain whose spectrum this is.
	Chain *Chain
	// Values holds 0 and then the next eigenvalues, ascending, each as often as it is repeated.
	// One that is too small for a float64 is NaN here, and right in LogValues.
	Values []float64
	// LogValues holds their natural logarithms.
	LogValues []float64
	// Errors estimates the relative error of each eigenvalue, with that of rounding the log density.
	Errors []float64

	result *spectrum.Spectrum
}

// Eigen returns the eigenvalue 0 of I - M and the k next above it, with their eigenfunctions.
// The package's documentation gives their accuracy, and the rule for their signs and bases.
//
// It fails if the chain has k states or fewer, if the work would not fit in memory, or with
// [ErrNotConverged].
func Eigen(ctx context.Context, c *Chain, k int) (*Spectrum, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	r, err := spectrum.Lowest(ctx, &c.core, k)
	if err != nil {
		return nil, err
	}
	return newSpectrum(c, r), nil
}

func newSpectrum(c *Chain, r *spectrum.Spectrum) *Spectrum {
	s := &Spectrum{Chain: c, Errors: slices.Clone(r.Errors), result: r}
	for _, v := range r.Values {
		v = c.perUnit(v)
		s.Values, s.LogValues = append(s.Values, inRange(v)), append(s.LogValues, v.Log())
	}
	return s
}

// Mode returns the eigenfunction φ of Values[j] at each state. It has norm 1 in L²(π), and is
// NaN at removed states, and at any that [Spectrum.Warning] tells of. Where π is below 1e-616, φ
// can overflow to ±Inf: see [Spectrum.Scaled].
func (s *Spectrum) Mode(j int) []float64 { return s.over(j, wide.From(1)) }

// Scaled returns φ for Values[j] over its greatest magnitude, and the logarithm of that magnitude.
// It never overflows.
func (s *Spectrum) Scaled(j int) (phi []float64, logScale float64) {
	s.checkMode(j)
	peak := s.result.MaxNorm(j)
	return s.over(j, peak), peak.Log()
}

func (s *Spectrum) over(j int, scale wide.Float) []float64 {
	s.checkMode(j)
	return s.Chain.core.Field(math.NaN(), func(i int) float64 {
		if phi, ok := s.result.Phi(j, i); ok {
			return phi.Div(scale).Float64()
		}
		return math.NaN()
	})
}

// Weighted returns √π·φ for Values[j] at each state. It has Euclidean norm 1, and is NaN at
// removed states.
func (s *Spectrum) Weighted(j int) []float64 {
	s.checkMode(j)
	psi := s.result.Modes[j].Psi
	return s.Chain.core.Field(math.NaN(), func(i int) float64 { return psi[i].Float64() })
}

// Multiplicity returns the index of the first copy of Values[j], and how many copies it has.
// They may run past the end of Values. See [Spectrum.CountedAll] for when there may be more.
func (s *Spectrum) Multiplicity(j int) (first, copies int) {
	s.checkMode(j)
	return s.result.First[j], s.result.Copies[j]
}

// CountedAll reports whether [Spectrum.Multiplicity] has counted every copy of Values[j]. It has,
// unless that is the last eigenvalue and has more copies past the end of Values than are cheap to
// find: 512 on 1,024 states, 128 on 16,384, and always 32. Ask [Eigen] for more to count further.
func (s *Spectrum) CountedAll(j int) bool {
	first, _ := s.Multiplicity(j)
	return !s.result.MoreCopies || first != s.result.First[len(s.result.First)-1]
}

func (s *Spectrum) checkMode(j int) {
	if j < 0 || j >= len(s.result.Modes) {
		panic(fmt.Sprintf("metro: mode %d of a spectrum whose modes are 0 to %d", j, len(s.result.Modes)-1))
	}
}

// Warning is empty unless the chain has one, or some φ could not be found where π is
// tiny. That happens when its eigenvalue is within rounding of one that belongs to those states,
// as on a slope so steep that the chain all but never climbs it. √π·φ is accurate regardless.
func (s *Spectrum) Warning() string {
	warnings := s.Chain.core.Warnings()
	if tail := s.tailWarning(); tail != "" {
		warnings = append(warnings, tail)
	}
	return strings.Join(warnings, "; ")
}

func (s *Spectrum) tailWarning() string {
	modes := s.result.Incomplete()
	if modes == nil {
		return ""
	}
	return fmt.Sprintf("the eigenfunctions %v are NaN where π is tiny, since rounding hides their values there: use a finer grid or a smaller box", modes)
}

// String lists the eigenvalues under a description of the chain.
func (s *Spectrum) String() string {
	if s == nil || s.result == nil {
		return "empty spectrum"
	}
	const most = 16
	var b strings.Builder
	fmt.Fprintf(&b, "spectrum of the %v", s.Chain)
	for j, v := range s.result.Values {
		if j == most {
			fmt.Fprintf(&b, "\n  and %d more", len(s.result.Values)-most)
			break
		}
		fmt.Fprintf(&b, "\n  λ%-2d = %s", j, formatWide(s.Chain.perUnit(v)))
		if !v.IsZero() {
			fmt.Fprintf(&b, "  (relative error %.0e)", s.Errors[j])
		}
		if copies := s.result.Copies[j]; !s.CountedAll(j) {
			fmt.Fprintf(&b, "  multiplicity at least %d", copies)
		} else if copies > 1 {
			fmt.Fprintf(&b, "  multiplicity %d", copies)
		}
	}
	if warning := s.tailWarning(); warning != "" {
		b.WriteString("\n" + warning)
	}
	return b.String()
}
