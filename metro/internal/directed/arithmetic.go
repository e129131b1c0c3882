package directed

import (
	"context"
	"math"

	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

type number interface{ float64 | wide.Float }

// arithmetic is the inner loops, for one kind of number. A sum that Axpy, Scatter or Update
// has added to must be tidied before it is an element of x.
type arithmetic[T number] interface {
	From(x wide.Float) T
	Wide(x T) wide.Float
	Add(x, y T) T
	Div(x, y T) T
	Tidy(x []T)
	// Normalise tidies x and divides it by its sum, which it returns.
	Normalise(x []T) T
	Dot(x, y []T) T
	// Axpy adds a·x to y.
	Axpy(a T, x, y []T)
	// Scatter adds x[k] to y[index[k]].
	Scatter(x, y []T, index []int32)
	// Update adds aᵀ·b to c, where a has depth x rows entries and b has depth x cols. In all three the rows
	// are ld apart, and are followed by at least [padding] zeros.
	Update(c, a, b []T, rows, cols, depth, ld int)
	// Safe reports whether every element is 0, or so far inside the range that a product of two is too.
	Safe(x []T) bool
	// Step sets y to s·x.
	Step(s *sparse[T], x, y []T)
	// Product returns x·y, for a square y. It stops early if ctx is done.
	Product(ctx context.Context, x, y [][]T) [][]T
	// Costs returns about how many nanoseconds a multiplication takes in Step, in Axpy and in Product.
	Costs() (step, axpy, product float64)
}

// padding is how far a tile of a product may reach past the end of a row.
const padding = vec.TileRows

// narrow is the arithmetic of float64.
type narrow struct{}

// From gives 0 for 0 alone, so that Safe sees an underflow.
func (narrow) From(x wide.Float) float64 {
	if v := x.Float64(); math.Abs(v) >= ieee.MinNormal || x.IsZero() {
		return v
	}
	return ieee.MinNormal
}

func (narrow) Wide(x float64) wide.Float  { return wide.From(x) }
func (narrow) Add(x, y float64) float64   { return x + y }
func (narrow) Div(x, y float64) float64   { return x / y }
func (narrow) Tidy([]float64)             {}
func (narrow) Dot(x, y []float64) float64 { return vec.Dot(x, y) }

func (narrow) Normalise(x []float64) float64 {
	var a, b float64
	rest := x
	for ; len(rest) >= 2; rest = rest[2:] {
		a, b = a+rest[0], b+rest[1]
	}
	if len(rest) > 0 {
		a += rest[0]
	}
	sum := a + b
	scale := 1 / sum
	for i := range x {
		x[i] *= scale
	}
	return sum
}

func (narrow) Axpy(a float64, x, y []float64) {
	if a != 0 {
		vec.Axpy(a, x, y)
	}
}

func (narrow) Scatter(x, y []float64, index []int32) {
	x = x[:len(index)]
	for k, i := range index {
		y[i] += x[k]
	}
}

func (narrow) Update(c, a, b []float64, rows, cols, depth, ld int) {
	inBands(rows, cols*depth, func(lo, hi int) {
		for i := lo; i < hi; i += vec.TileCols {
			vec.Strip{
				Tiles: (cols + vec.TileRows - 1) / vec.TileRows, Cols: min(vec.TileCols, hi-i), Depth: depth,
				LdC: ld, LdAB: ld, Next: vec.TileRows,
			}.MulAdd(c[i*ld:], b, a[i:])
		}
	})
}

func (narrow) Safe(x []float64) bool {
	const least, span = (1023 - 500) << 52, 1000 << 52 // the bits of 2^-500, and from there to 2^500
	for _, v := range x {
		if bits := math.Float64bits(v) &^ (1 << 63); bits-least > span && bits != 0 {
			return false
		}
	}
	return true
}

// broad is the arithmetic of wide numbers.
type broad struct{}

func (broad) From(x wide.Float) wide.Float         { return x }
func (broad) Wide(x wide.Float) wide.Float         { return x }
func (broad) Add(x, y wide.Float) wide.Float       { return x.Add(y) }
func (broad) Div(x, y wide.Float) wide.Float       { return x.Normal().Div(y) }
func (broad) Dot(x, y []wide.Float) wide.Float     { return wide.Dot(x, y) }
func (broad) Axpy(a wide.Float, x, y []wide.Float) { wide.Axpy(a.Normal(), x, y) }
func (broad) Safe([]wide.Float) bool               { return true }

func (broad) Tidy(x []wide.Float) {
	for i, v := range x {
		x[i] = v.Normal()
	}
}

func (broad) Normalise(x []wide.Float) (sum wide.Float) {
	for _, v := range x {
		sum.Accumulate(v)
	}
	sum = sum.Normal()
	for i, v := range x {
		x[i] = v.Normal().Div(sum)
	}
	return sum
}

func (broad) Scatter(x, y []wide.Float, index []int32) {
	for k, i := range index {
		y[i].Accumulate(x[k])
	}
}

func (broad) Update(c, a, b []wide.Float, rows, cols, depth, ld int) {
	inBands(rows, cols*depth, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for p := range depth {
				wide.Axpy(a[p*ld+i], b[p*ld:][:cols], c[i*ld:])
			}
		}
	})
}

// inBands calls f for ranges that cover the rows, in parallel if the work for each row repays that.
func inBands(rows, work int, f func(lo, hi int)) {
	const band, leastWork = 32, 1 << 21
	if rows*work < leastWork {
		f(0, rows)
		return
	}
	par.For((rows+band-1)/band, func(b int) { f(b*band, min((b+1)*band, rows)) })
}
