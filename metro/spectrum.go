package metro

import "slices"

// A Spectrum holds the lowest eigenvalues of I - M for a chain, and their eigenfunctions.
type Spectrum struct {
	// Chain is the chain whose spectrum this is.
	Chain *Chain
	// Values holds 0 and then the next eigenvalues, ascending, with their multiplicities.
	Values []float64
	// LogValues holds their natural logarithms.
	LogValues []float64
	// Errors estimates the relative error of each eigenvalue.
	Errors []float64

	phi, psi [][]float64
}

// Mode returns the eigenfunction φ of Values[j] at each state. It has norm 1 in L²(π), and is
// NaN at removed states.
func (s *Spectrum) Mode(j int) []float64 { return slices.Clone(s.phi[j]) }

// Weighted returns √π·φ for Values[j] at each state. It has Euclidean norm 1, and is NaN at
// removed states.
func (s *Spectrum) Weighted(j int) []float64 { return slices.Clone(s.psi[j]) }
