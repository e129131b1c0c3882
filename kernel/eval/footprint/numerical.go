package footprint

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/combin"
)

var numerical = map[string]table{
	gonum + "diff/fd": {"Hessian": into(0, product(8, 2, 2))},
	gonum + "dsp/fourier": {
		"NewFFT NewDCT NewDST NewQuarterWaveFFT":             product(24, 0),
		"FFT.Reset DCT.Reset DST.Reset QuarterWaveFFT.Reset": product(24, 1),
		"NewCmplxFFT":    product(48, 0),
		"CmplxFFT.Reset": product(48, 1),
	},
	gonum + "integrate/quad": {"Fixed": quadratureNodes},
	gonum + "interp": {
		"AkimaSpline.Fit FritschButland.Fit NaturalCubic.Fit ClampedCubic.Fit PiecewiseCubic.FitWithDerivatives": copying(10, 1),
		"NotAKnotCubic.Fit": product(8, 1, 1), // It solves its banded system as a dense one.
	},
	gonum + "optimize": {
		"Minimize":                           minimising,
		"CmaEsChol.Init NelderMead.Init":     product(16, 1, 1),
		"GuessAndCheck.Init ListSearch.Init": product(8, 1),
	},
	gonum + "stat": {
		"CovarianceMatrix CorrelationMatrix": func(c Call) float64 {
			return dense(1, 1)(c) + into(0, func(c Call) float64 { return square(c.columns(1)) })(c)
		},
		"PC.PrincipalComponents":   dense(5, 1), // a centred copy, and its thin SVD
		"CC.CanonicalCorrelations": func(c Call) float64 { return dense(4, 1, 2)(c) + 4*square(c.columns(1)+c.columns(2)) },
		// The linear programme has a variable for each pair of points and a constraint for each point.
		"WassersteinDistanceND": func(c Call) float64 { return 16 * c.rows(0) * c.rows(1) * (c.rows(0) + c.rows(1)) },
	},
	gonum + "stat/combin": {
		"Combinations": func(c Call) float64 { return choices(c) * tuple(c.n(1)) },
		"Permutations": func(c Call) float64 { return choices(c) * math.Gamma(min(c.n(0), c.n(1))+1) * tuple(c.n(1)) },
		"Cartesian": func(c Call) float64 {
			lengths := c.elements(0)
			bytes := tuple(c.n(0))
			for i := range lengths {
				bytes *= lengths.n(i)
			}
			return bytes
		},
		"NewCombinationGenerator NewPermutationGenerator": product(16, 1),
		"IndexToCombination IndexToPermutation":           product(16, 3),
	},
	gonum + "stat/distmv": {
		"NewUnitUniform": product(16, 0),
		"NewNormal NewNormalPrecision NewStudentsT": dense(3, 1),
		"NormalRandCov": func(c Call) float64 {
			if _, factorised := argument[mat.Symmetric](c, 2).(*mat.Cholesky); factorised {
				return 0
			}
			return dense(2, 2)(c)
		},
		"Dirichlet.CovarianceMatrix": into(1, func(c Call) float64 { return square(float64(argument[interface{ Dim() int }](c, 0).Dim())) }),
	},
	gonum + "stat/samplemv": {"NewProposalNormal": dense(3, 0)},
	gonum + "stat/sampleuv": {"WithoutReplacement": func(c Call) float64 {
		if n, k := c.n(1), c.n(0); n < k*k { // Then it permutes all n.
			return 8 * n
		}
		return 0
	}},
}

// choices is the binomial coefficient of the first two arguments, which may overflow an int.
func choices(c Call) float64 {
	if c.n(1) > c.n(0) {
		return 0
	}
	return combin.GeneralizedBinomial(c.n(0), c.n(1))
}

// tuple is the size of one slice of ints in a slice of them.
func tuple(length float64) float64 { return sliceHeader + 8*length }

// quadratureNodes are stored unless the rule gives them one at a time, as the default does.
func quadratureNodes(c Call) float64 {
	type streaming interface {
		FixedLocationSingle(n, k int, min, max float64) (x, weight float64)
	}
	if c[4].IsNil() || argument[streaming](c, 4) != nil {
		return 0
	}
	return 16 * c.n(3)
}

// minimising counts the simplex, the Hessian or the covariance of the methods that have one.
func minimising(c Call) float64 {
	switch argument[optimize.Method](c, 3).(type) {
	case nil:
		if argument[optimize.Problem](c, 0).Grad == nil {
			return square(c.n(1))
		}
	case *optimize.NelderMead, *optimize.BFGS:
		return square(c.n(1))
	case *optimize.Newton, *optimize.CmaEsChol:
		return 4 * square(c.n(1))
	}
	const vectors = 40 // L-BFGS keeps 15 pairs.
	return vectors * c.bytes(1)
}
