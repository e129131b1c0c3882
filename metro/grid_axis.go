package metro

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A gridAxis cuts an interval into n equal cells. Each centre and each edge is the float64 nearest
// to its exact value, so a density that vanishes on a line through centres is exactly 0 there.
type gridAxis struct {
	lo, hi float64
	n      int

	// Half-cell k ends at origin + k·half. The pairs hold the same two numbers to 106 bits.
	origin, half         *big.Rat
	originPair, halfPair [2]float64
	listed               []float64 // the centres, on an axis that is short
}

// newGridAxes needs a finite box, and at least one cell on each axis.
func newGridAxes(lo, hi []float64, shape []int) []gridAxis {
	// On a longer axis the few centres that need exact arithmetic are a negligible share.
	const mostListed = 4096
	axes := make([]gridAxis, len(shape))
	for axis, n := range shape {
		a := gridAxis{lo: lo[axis], hi: hi[axis], n: n, origin: asWritten(lo[axis]), half: asWritten(hi[axis])}
		a.half.Sub(a.half, a.origin).Quo(a.half, big.NewRat(2*int64(n), 1))
		a.originPair, a.halfPair = floatPair(a.origin), floatPair(a.half)
		if n <= mostListed {
			a.listed = a.centres()
		}
		axes[axis] = a
	}
	return axes
}

// asWritten returns the exact value of a bound. One that prints as a short decimal stands for that
// decimal, so that the middle of [0.1, 0.2] is 0.15. Any other, such as 2π, stands for itself.
func asWritten(x float64) *big.Rat {
	const mostDigits = 12 // a computed number is this short once in 10,000 times
	text := strconv.FormatFloat(math.Abs(x), 'e', -1, 64)
	if strings.IndexByte(text, 'e') > mostDigits+len(".") {
		return new(big.Rat).SetFloat64(x)
	}
	exact, _ := new(big.Rat).SetString(text) // FormatFloat wrote it
	if x < 0 {
		exact.Neg(exact)
	}
	return exact
}

// floatPair returns the float64 nearest to x, and the one nearest to what that leaves.
func floatPair(x *big.Rat) [2]float64 {
	head, _ := x.Float64()
	rest := new(big.Rat).SetFloat64(head)
	tail, _ := rest.Sub(x, rest).Float64()
	return [2]float64{head, tail}
}

// halfCells returns the coordinate k half-cells above lo. It follows Ziv's strategy: work in twice
// the precision, and exactly only where the error of that could change the rounding.
func (a *gridAxis) halfCells(k int) float64 {
	count := float64(k)
	product := float64(count * a.halfPair[0]) // the conversion forbids fusing it with the sum
	sum := a.originPair[0] + product
	share := sum - a.originPair[0]
	rest := (a.originPair[0] - (sum - share)) + (product - share) + // Knuth's two-sum
		math.FMA(count, a.halfPair[0], -product) + count*a.halfPair[1] + a.originPair[1]
	// Each term of rest is right to 2^-104 of the bounds, or to 2^-1074·k if it underflows.
	doubt := 0x1p-100*(math.Abs(a.lo)+math.Abs(a.hi)) + 0x1p-1020
	if x := sum + (rest + doubt); x == sum+(rest-doubt) {
		return x
	}
	exact := big.NewRat(int64(k), 1)
	x, _ := exact.Mul(exact, a.half).Add(exact, a.origin).Float64()
	return x
}

func (a *gridAxis) centre(i int) float64 {
	if a.listed != nil {
		return a.listed[i]
	}
	return a.halfCells(2*i + 1)
}

func (a *gridAxis) centres() []float64 {
	x := make([]float64, a.n)
	for i := range x {
		x[i] = a.centre(i)
	}
	return x
}

// cell returns the cell that holds a point of the interval. A cell holds its lower edge, and the
// last holds both.
func (a *gridAxis) cell(x float64) int {
	i := min(int((x-a.lo)/(a.hi-a.lo)*float64(a.n)), a.n-1)
	for i > 0 && x < a.halfCells(2*i) {
		i--
	}
	for i < a.n-1 && x >= a.halfCells(2*i+2) {
		i++
	}
	return i
}

// centreOf writes to x the centre of the cell that has the given indices.
func centreOf(x []float64, axes []gridAxis, index []int) {
	for axis, i := range index {
		x[axis] = axes[axis].centre(i)
	}
}

// pointOf returns the centre of a cell, given its number.
func pointOf(axes []gridAxis, cell int) []float64 {
	x := make([]float64, len(axes))
	for axis := len(axes) - 1; axis >= 0; axis-- {
		x[axis], cell = axes[axis].centre(cell%axes[axis].n), cell/axes[axis].n
	}
	return x
}

// indexOf returns the indices of a cell, given its number.
func indexOf(axes []gridAxis, cell int) []int {
	index := make([]int, len(axes))
	for axis := len(axes) - 1; axis >= 0; axis-- {
		index[axis], cell = cell%axes[axis].n, cell/axes[axis].n
	}
	return index
}
