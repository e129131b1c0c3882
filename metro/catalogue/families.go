package catalogue

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Uniform is the constant density. Its gap is about π²/(2dN²).
func Uniform(dim int) Family {
	return Family{Name: "uniform", Formula: "0", Dim: dim, Power: 2, log: func(float64, []float64) float64 { return 0 }}
}

// SmoothExponential has log F = -5Σxᵢ, and a gap of order N^-2.
func SmoothExponential(dim int) Family {
	return Family{Name: "smooth exponential", Formula: "-5Σxᵢ", Dim: dim, Power: 2,
		log: func(_ float64, x []float64) float64 { return -5 * floats.Sum(x) }}
}

// LatticeExponential has log F = -NΣxᵢ, and a gap of order 1.
func LatticeExponential(dim int) Family {
	return Family{Name: "lattice exponential", Formula: "-NΣxᵢ", Dim: dim,
		log: func(n float64, x []float64) float64 { return -n * floats.Sum(x) }}
}

// Cone has log F = -N|x - m|, and a gap of order 1.
func Cone(dim int) Family {
	return Family{Name: "cone", Formula: "-N|x - m|", Dim: dim,
		log: func(n float64, x []float64) float64 { return -n * distance(x, 0.5) }}
}

// NarrowGaussian has log F = -4N|x - m|², and a gap of order 1/N.
func NarrowGaussian(dim int) Family {
	return Family{Name: "narrow Gaussian", Formula: "-4N|x - m|²", Dim: dim, Power: 1,
		log: func(n float64, x []float64) float64 { return -4 * n * math.Pow(distance(x, 0.5), 2) }}
}

// Ridge has log F = -N|x₁ - x₂| on the square, and a gap of order N^-2. Axis paths fall off it.
func Ridge() Family {
	return Family{Name: "ridge", Formula: "-N|x₁ - x₂|", Dim: 2, Power: 2,
		log: func(n float64, x []float64) float64 { return -n * math.Abs(x[0]-x[1]) }}
}

// PowerPeak has log F = -a·log(1 + N|x|), and a gap of order N^-2 for any a ≥ 0.
func PowerPeak(dim int, a float64) Family {
	return Family{Name: fmt.Sprintf("power peak, a = %v", a), Formula: "-a log(1 + N|x|)", Dim: dim, Power: 2,
		log: func(n float64, x []float64) float64 { return -a * math.Log1p(n*distance(x, 0)) }}
}

// TwoPeaks has power peaks at two opposite corners. Its gap is of order N^-2 for a < d,
// 1/(N² log N) for a = d, and N^-(2+a-d) for a > d.
func TwoPeaks(dim int, a float64) Family {
	return Family{
		Name: fmt.Sprintf("two peaks, a = %v", a), Formula: "-a log(1 + N min(|x|, |x - 2m|))",
		Dim: dim, Power: 2 + max(a-float64(dim), 0), OverLog: a == float64(dim),
		log: func(n float64, x []float64) float64 { return -a * math.Log1p(n*min(distance(x, 0), distance(x, 1))) },
	}
}

// Valley has log F = a·log(1 + N|s|). Its gap is of order N^-2 for a < 1, 1/(N² log N) for a = 1,
// and N^-(1+a) for a > 1.
func Valley(dim int, a float64) Family {
	f := AsymmetricValley(dim, a, a)
	f.Name, f.Formula = fmt.Sprintf("valley, a = %v", a), "a log(1 + N|s|)"
	return f
}

// AsymmetricValley is a [Valley] with the exponent a where s < 0, and b elsewhere. The smaller
// exponent sets the order of the gap.
func AsymmetricValley(dim int, a, b float64) Family {
	return Family{
		Name: fmt.Sprintf("asymmetric valley, a = %v, b = %v", a, b), Formula: "(a if s < 0, else b) log(1 + N|s|)",
		Dim: dim, Power: max(2, 1+min(a, b)), OverLog: min(a, b) == 1,
		log: func(n float64, x []float64) float64 {
			s := floats.Sum(x) - float64(len(x))/2
			if s < 0 {
				return a * math.Log1p(-n*s)
			}
			return b * math.Log1p(n*s)
		},
	}
}

// ObliqueValley has log F = 2·log(1 + N|2x₁ - x₂ - 0.3|) on the square, and a gap of order N^-3.
func ObliqueValley() Family {
	return Family{Name: "oblique valley", Formula: "2 log(1 + N|2x₁ - x₂ - 0.3|)", Dim: 2, Power: 3,
		log: func(n float64, x []float64) float64 { return 2 * math.Log1p(n*math.Abs(2*x[0]-x[1]-0.3)) }}
}

// PointValley has log F = a·log(1 + N|x - m|). In two dimensions or more the chain goes round the
// point, and the gap is of order N^-2 for any a ≥ 0. In one it is a [Valley].
func PointValley(dim int, a float64) Family {
	if dim == 1 {
		return Valley(dim, a)
	}
	return Family{Name: fmt.Sprintf("point valley, a = %v", a), Formula: "a log(1 + N|x - m|)", Dim: dim, Power: 2,
		log: func(n float64, x []float64) float64 { return a * math.Log1p(n*distance(x, 0.5)) }}
}

// DoubleWell has log F = -βV. With t = x₁ - 1/2, V is (16t² - 1)² plus 4(xᵢ - 1/2 - t/2)² for each
// later axis, so the barrier is 1. Its gap is of order β·exp(-β)/N².
func DoubleWell(dim int, beta float64) Family {
	return Family{
		Name: fmt.Sprintf("double well, β = %v", beta), Formula: "-β((16t² - 1)² + 4Σ(xᵢ - 1/2 - t/2)²), t = x₁ - 1/2", Dim: dim, Power: 2,
		log: func(_ float64, x []float64) float64 {
			t := x[0] - 0.5
			v := (16*t*t - 1) * (16*t*t - 1)
			for _, y := range x[1:] {
				v += 4 * (y - 0.5 - t/2) * (y - 0.5 - t/2)
			}
			return -beta * v
		},
	}
}

// muellerBrownTerms holds the terms height·exp(xx·dX² + xy·dX·dY + yy·dY²) about each centre (x, y).
var muellerBrownTerms = [...]struct{ height, xx, xy, yy, x, y float64 }{
	{-200, -1, 0, -10, 1, 0},
	{-100, -1, 0, -10, 0, 0.5},
	{-170, -6.5, 11, -6.5, -0.5, 1.5},
	{15, 0.7, 0.6, 0.7, -1, 1},
}

// MuellerBrown has log F = -U/T, for the three-well potential of Müller and Brown with
// [-1.5, 1.2] x [-0.5, 2] mapped to the square. Its gap is of order exp(-barrier/T)/N².
func MuellerBrown(temperature float64) Family {
	return Family{
		Name: fmt.Sprintf("Müller-Brown, T = %v", temperature), Formula: "-U(2.7x₁ - 1.5, 2.5x₂ - 0.5)/T", Dim: 2, Power: 2,
		log: func(_ float64, x []float64) float64 {
			var u float64
			for _, term := range muellerBrownTerms {
				dx, dy := 2.7*x[0]-1.5-term.x, 2.5*x[1]-0.5-term.y
				u += term.height * math.Exp(term.xx*dx*dx+term.xy*dx*dy+term.yy*dy*dy)
			}
			return -u / temperature
		},
	}
}
