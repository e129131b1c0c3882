// The operations in which processors differ, or which a compiler could fuse, are rounded as compiled Go rounds them.
package main

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
)

var edges = []float64{
	0, math.Copysign(0, -1), 0x1p-1074, 0.49999999999999994, 0.5, -0.5, 1.5, -2.5, 1<<52 - 0.5, 1<<53 + 2,
	1e200, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
}

func extremes[F float32 | float64](x, y F) {
	fmt.Println(min(x, y), max(x, y), min(x, y, 1), max(-1, x, y))
}

func arithmetic[C complex64 | complex128](x, y C) {
	product := x
	product *= y
	fmt.Println(x+y, x-y, x*y, x/y, -x, x*x, x*y+x, product, x*(0.1+0.7i), x == y)
}

func unfused[F float32 | float64](x, y, z F) { fmt.Println(x*y+z, x*y-z, z-x*y, -(x*y)-z, x*y+z*x) }

func main() {
	for _, x := range edges {
		fmt.Println(math.Round(x), math.RoundToEven(x), math.Floor(x), math.Ceil(x), math.Trunc(x), math.Sqrt(x), math.Abs(x), float32(x))
		for _, y := range edges {
			fmt.Println(math.Min(x, y), math.Max(x, y), math.Copysign(x, y), math.FMA(x, y, -x))
			extremes(x, y)
			extremes(float32(x), float32(y))
			arithmetic(complex(x, y), complex(y, 3))
			arithmetic(complex64(complex(2, x)), complex64(complex(x, y)))
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		a, b, c, d := r.NormFloat64(), r.NormFloat64(), r.ExpFloat64(), r.Float64()
		x, y := complex(a, b), complex(c, d)
		arithmetic(x, y)
		arithmetic(complex64(x), complex64(y))
		unfused(a, b, c)
		unfused(float32(a), float32(b), float32(c))
		fmt.Println(math.Exp(a), math.Log(c), math.Log1p(d), math.Sin(a), math.Cos(b), math.Pow(a, 5), math.Pow(b, -2), cmplx.Exp(x), cmplx.Abs(y))
		n := r.Uint64() >> r.IntN(12)
		fmt.Println(float64(n), float32(n), float64(int64(n)), float32(int64(n)))
	}
}
