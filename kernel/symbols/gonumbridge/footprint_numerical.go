package gonumbridge

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/combin"

	"metrolab/kernel/eval/footprint"
)

var numerical = map[string]footprint.Table{
	gonumPath + "/diff/fd": {"Hessian": intoMatrix(0, footprint.Product(8, 2, 2))},
	gonumPath + "/dsp/fourier": {
		"NewFFT NewDCT NewDST NewQuarterWaveFFT":             footprint.Product(24, 0),
		"FFT.Reset DCT.Reset DST.Reset QuarterWaveFFT.Reset": footprint.Product(24, 1),
		"NewCmplxFFT":    footprint.Product(48, 0),
		"CmplxFFT.Reset": footprint.Product(48, 1),
	},
	gonumPath + "/integrate/quad": {"Fixed": quadratureNodes},
	gonumPath + "/interp": {
		"AkimaSpline.Fit FritschButland.Fit NaturalCubic.Fit ClampedCubic.Fit PiecewiseCubic.FitWithDerivatives": footprint.Copies(10, 1),
		"NotAKnotCubic.Fit": footprint.Product(8, 1, 1), // It solves its banded system as a dense one.
	},
	gonumPath + "/optimize": {
		"Minimize":                           minimizeWorkspace,
		"CmaEsChol.Init NelderMead.Init":     footprint.Product(16, 1, 1),
		"GuessAndCheck.Init ListSearch.Init": footprint.Product(8, 1),
	},
	gonumPath + "/stat": {
		"CovarianceMatrix CorrelationMatrix": func(c footprint.Call) float64 {
			return dense(1, 1)(c) + intoMatrix(0, func(c footprint.Call) float64 { return squareBytes(columnsOf(c, 1)) })(c)
		},
		"PC.PrincipalComponents": dense(5, 1), // a centred copy, and its thin SVD
		"CC.CanonicalCorrelations": func(c footprint.Call) float64 {
			return dense(4, 1, 2)(c) + 4*squareBytes(columnsOf(c, 1)+columnsOf(c, 2))
		},
		// The linear programme has a variable for each pair of points and a constraint for each point.
		"WassersteinDistanceND": func(c footprint.Call) float64 {
			return 16 * rowsOf(c, 0) * rowsOf(c, 1) * (rowsOf(c, 0) + rowsOf(c, 1))
		},
	},
	gonumPath + "/stat/combin": {
		"Combinations": func(c footprint.Call) float64 { return binomial(c) * tupleBytes(c.Count(1)) },
		"Permutations": func(c footprint.Call) float64 {
			return binomial(c) * math.Gamma(min(c.Count(0), c.Count(1))+1) * tupleBytes(c.Count(1))
		},
		"Cartesian": func(c footprint.Call) float64 {
			lengths := c.Elements(0)
			bytes := tupleBytes(c.Count(0))
			for i := range lengths {
				bytes *= lengths.Count(i)
			}
			return bytes
		},
		"NewCombinationGenerator NewPermutationGenerator": footprint.Product(16, 1),
		"IndexToCombination IndexToPermutation":           footprint.Product(16, 3),
	},
	gonumPath + "/stat/distmv": {
		"NewUnitUniform": footprint.Product(16, 0),
		"NewNormal NewNormalPrecision NewStudentsT": dense(3, 1),
		"NormalRandCov": func(c footprint.Call) float64 {
			if _, factorised := footprint.Argument[mat.Symmetric](c, 2).(*mat.Cholesky); factorised {
				return 0
			}
			return dense(2, 2)(c)
		},
		"Dirichlet.CovarianceMatrix": intoMatrix(1, func(c footprint.Call) float64 {
			return squareBytes(float64(footprint.Argument[interface{ Dim() int }](c, 0).Dim()))
		}),
	},
	gonumPath + "/stat/samplemv": {"NewProposalNormal": dense(3, 0)},
	gonumPath + "/stat/sampleuv": {"WithoutReplacement": func(c footprint.Call) float64 {
		if n, k := c.Count(1), c.Count(0); n < k*k { // Then it permutes all n.
			return 8 * n
		}
		return 0
	}},
}

// binomial is the binomial coefficient of the first two arguments, which may overflow an int.
func binomial(c footprint.Call) float64 {
	if c.Count(1) > c.Count(0) {
		return 0
	}
	return combin.GeneralizedBinomial(c.Count(0), c.Count(1))
}

// tupleBytes is the size of one slice of ints in a slice of them.
func tupleBytes(length float64) float64 { return footprint.SliceHeader + 8*length }

// quadratureNodes are stored unless the rule gives them one at a time, as the default does.
func quadratureNodes(c footprint.Call) float64 {
	type streaming interface {
		FixedLocationSingle(n, k int, min, max float64) (x, weight float64)
	}
	if c[4].IsNil() || footprint.Argument[streaming](c, 4) != nil {
		return 0
	}
	return 16 * c.Count(3)
}

// minimizeWorkspace counts the simplex, the Hessian or the covariance of the methods that have one.
func minimizeWorkspace(c footprint.Call) float64 {
	switch footprint.Argument[optimize.Method](c, 3).(type) {
	case nil:
		if footprint.Argument[optimize.Problem](c, 0).Grad == nil {
			return squareBytes(c.Count(1))
		}
	case *optimize.NelderMead, *optimize.BFGS:
		return squareBytes(c.Count(1))
	case *optimize.Newton, *optimize.CmaEsChol:
		return 4 * squareBytes(c.Count(1))
	}
	const vectors = 40 // L-BFGS keeps 15 pairs; the other ten allow for its work vectors.
	return vectors * c.Bytes(1)
}
