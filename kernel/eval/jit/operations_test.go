package jit_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"runtime"
	"slices"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
)

// An operation is an instruction, with what Go's own arithmetic gives for it. The Op If stands
// for a branch that yields 1 if it is taken, and Phi for a move.
type operation struct {
	*lir.Value
	want func(args []word) word
	// second, if set, holds the values that the second argument may have.
	second []int64
}

func (o operation) name() string {
	name := fmt.Sprint(o.Type, "=", o.Op)
	for _, x := range o.Args {
		name += fmt.Sprint(",", x.Type)
	}
	return fmt.Sprintf("%s,cond%d,mem%d,%d", name, o.Cond, o.Mem, o.Int)
}

// lanewise returns an operation that applies f to each lane of its first three arguments.
func lanewise(v lir.Value, f func(x, y, z int64) int64, args ...lir.Type) operation {
	return operation{Value: instruction(v, args...), want: func(words []word) (result word) {
		for lane := range lanesOf(v.Type) {
			var x [3]int64
			for i, t := range args {
				x[i] = words[i][lane%lanesOf(t)]
			}
			result[lane] = f(x[0], x[1], x[2])
		}
		return result
	}}
}

// operations lists all that the back end must compute, but those on memory.
func operations() []operation {
	all := slices.Concat(integerOperations(), conversions(), vectorOperations())
	for _, t := range hostTypes() {
		all = append(all, lanewise(lir.Value{Op: lir.Phi, Type: t}, first, t))
		if all = append(all, comparisons(t)...); t != lir.Ptr {
			all = append(all, bitwiseOperations(t)...)
		}
		if elementOf(t) != lir.Int {
			all = append(all, floatOperations(t)...)
		}
	}
	return all
}

func first(x, _, _ int64) int64 { return x }
func sum(x, y, _ int64) int64   { return x + y }

func integerOperations() (all []operation) {
	add := func(op lir.Op, t lir.Type, second []int64, f func(x, y, _ int64) int64) {
		if slices.Contains(hostTypes(), t) {
			all = append(all, lanewise(lir.Value{Op: op, Type: t}, f, t, t))
			all[len(all)-1].second = second
		}
	}
	for _, t := range []lir.Type{lir.Int, lir.Ints} {
		add(lir.Add, t, nil, sum)
		add(lir.Sub, t, nil, func(x, y, _ int64) int64 { return x - y })
	}
	divisors := slices.DeleteFunc(slices.Clone(edges[lir.Int]), func(y int64) bool { return y == 0 })
	add(lir.Mul, lir.Int, nil, func(x, y, _ int64) int64 { return x * y })
	add(lir.Div, lir.Int, divisors, func(x, y, _ int64) int64 { return x / y })
	add(lir.Rem, lir.Int, divisors, func(x, y, _ int64) int64 { return x % y })
	add(lir.DivU, lir.Int, divisors, func(x, y, _ int64) int64 { return int64(uint64(x) / uint64(y)) })
	add(lir.RemU, lir.Int, divisors, func(x, y, _ int64) int64 { return int64(uint64(x) % uint64(y)) })
	add(lir.Shr, lir.Int, counts, func(x, y, _ int64) int64 { return x >> y })
	add(lir.MulHighU, lir.Int, nil, func(x, y, _ int64) int64 { high, _ := bits.Mul64(uint64(x), uint64(y)); return int64(high) })
	add(lir.MulHigh, lir.Int, nil, func(x, y, _ int64) int64 {
		product := new(big.Int).Mul(big.NewInt(x), big.NewInt(y))
		return product.Rsh(product, 64).Int64()
	})
	for mem := lir.I8; mem <= lir.U32; mem++ {
		all = append(all, lanewise(lir.Value{Op: lir.Extend, Type: lir.Int, Access: lir.Access{Mem: mem}}, func(x, _, _ int64) int64 { return narrowed(mem, x) }, lir.Int))
	}
	return all
}

func narrowed(mem lir.Mem, x int64) int64 {
	return [...]int64{
		lir.Full: x, lir.I8: int64(int8(x)), lir.U8: int64(uint8(x)), lir.I16: int64(int16(x)), lir.U16: int64(uint16(x)), lir.I32: int64(int32(x)), lir.U32: int64(uint32(x)),
	}[mem]
}

var counts = []int64{0, 1, 2, 7, 8, 31, 32, 33, 52, 62, 63}

func bitwiseOperations(t lir.Type) []operation {
	all := []operation{
		lanewise(lir.Value{Op: lir.And, Type: t}, func(x, y, _ int64) int64 { return x & y }, t, t),
		lanewise(lir.Value{Op: lir.Or, Type: t}, func(x, y, _ int64) int64 { return x | y }, t, t),
		lanewise(lir.Value{Op: lir.Xor, Type: t}, func(x, y, _ int64) int64 { return x ^ y }, t, t),
	}
	if t == lir.F32 {
		return all
	}
	left := lanewise(lir.Value{Op: lir.Shl, Type: t}, func(x, y, _ int64) int64 { return x << y }, t, lir.Int)
	right := lanewise(lir.Value{Op: lir.ShrU, Type: t}, func(x, y, _ int64) int64 { return int64(uint64(x) >> y) }, t, lir.Int)
	if left.second, right.second = counts, counts; elementOf(t) == lir.F64 {
		all = append(all, lanewise(lir.Value{Op: lir.AddBits, Type: t}, sum, t, t))
	}
	return append(all, left, right)
}

// floatOperations computes in float64 also for float32, since rounding twice changes no result but that of FMA.
func floatOperations(t lir.Type) (all []operation) {
	add := func(op lir.Op, n int64, arity int, f func(x, y, z float64) float64) {
		all = append(all, lanewise(lir.Value{Op: op, Type: t, Int: n}, func(x, y, z int64) int64 {
			result := f(floatOf(t, x), floatOf(t, y), floatOf(t, z))
			if t == lir.F32 {
				return of32(float32(result))
			}
			return of64(result)
		}, slices.Repeat([]lir.Type{t}, arity)...))
	}
	add(lir.Add, 0, 2, func(x, y, _ float64) float64 { return x + y })
	add(lir.Sub, 0, 2, func(x, y, _ float64) float64 { return x - y })
	add(lir.Mul, 0, 2, func(x, y, _ float64) float64 { return x * y })
	add(lir.Div, 0, 2, func(x, y, _ float64) float64 { return x / y })
	add(lir.Min, 0, 2, func(x, y, _ float64) float64 { return min(x, y) })
	add(lir.Sqrt, 0, 1, func(x, _, _ float64) float64 { return math.Sqrt(x) })
	for direction, round := range []func(float64) float64{lir.ToEven: math.RoundToEven, lir.Down: math.Floor, lir.Up: math.Ceil, lir.ToZero: math.Trunc} {
		if jit.Host.Rounds {
			add(lir.Round, int64(direction), 1, func(x, _, _ float64) float64 { return round(x) })
		}
	}
	if jit.Host.Fuses && t == lir.F32 {
		add(lir.FMA, 0, 3, fma32)
	} else if jit.Host.Fuses {
		add(lir.FMA, 0, 3, math.FMA)
	}
	return all
}

// fma32 rounds once, to float32. The product of two such numbers is exact in float64.
func fma32(x, y, z float64) float64 {
	sum := math.FMA(x, y, z)
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return sum
	}
	rounded, _ := new(big.Float).SetPrec(1024).Add(big.NewFloat(x*y), big.NewFloat(z)).Float32()
	return float64(rounded)
}

func conversions() (all []operation) {
	add := func(op lir.Op, to, from lir.Type, f func(x int64) int64) {
		if slices.Contains(hostTypes(), to) {
			all = append(all, lanewise(lir.Value{Op: op, Type: to}, func(x, _, _ int64) int64 { return f(x) }, from))
		}
	}
	add(lir.Convert, lir.F32, lir.Int, func(x int64) int64 { return of32(float32(x)) })
	add(lir.Convert, lir.F64, lir.Int, func(x int64) int64 { return of64(float64(x)) })
	add(lir.Convert, lir.F32, lir.F64, func(x int64) int64 { return of32(float32(f64(x))) })
	add(lir.Convert, lir.F64, lir.F32, func(x int64) int64 { return of64(float64(f32(x))) })
	add(lir.Convert, lir.Int, lir.F32, func(x int64) int64 { return truncated(float64(f32(x))) })
	add(lir.Convert, lir.Int, lir.F64, func(x int64) int64 { return truncated(f64(x)) })
	for _, pair := range [][2]lir.Type{{lir.Int, lir.F64}, {lir.Int, lir.Ptr}, {lir.Ints, lir.Floats}} {
		add(lir.Bits, pair[0], pair[1], func(x int64) int64 { return x })
		add(lir.Bits, pair[1], pair[0], func(x int64) int64 { return x })
	}
	add(lir.Bits, lir.Int, lir.F32, func(x int64) int64 { return x })
	add(lir.Bits, lir.F32, lir.Int, func(x int64) int64 { return int64(uint32(x)) })
	return all
}

// truncated fixes what a float out of range gives, which a later Go may choose otherwise.
func truncated(x float64) int64 {
	switch {
	case math.Abs(x) < 1<<63:
		return int64(x)
	case runtime.GOARCH == "amd64" || x < 0:
		return math.MinInt64
	case x > 0:
		return math.MaxInt64
	}
	return 0
}

func holds(t lir.Type, cond lir.Cond, x, y int64) bool {
	outcomes := []bool{x == y, x < y, x <= y, uint64(x) < uint64(y), uint64(x) <= uint64(y)}
	if elementOf(t) != lir.Int {
		x, y := floatOf(t, x), floatOf(t, y)
		outcomes = []bool{x == y, x < y, x <= y}
	}
	return outcomes[cond/2] != cond.IsNegation()
}

func comparisons(t lir.Type) (all []operation) {
	last := lir.NotLe
	if t.IsInteger() {
		last = lir.NotLeU
	}
	for cond := range last + 1 {
		test := func(op lir.Op, result lir.Type, yes int64) operation {
			return lanewise(lir.Value{Op: op, Type: result, Cond: cond}, func(x, y, _ int64) int64 {
				if holds(t, cond, x, y) {
					return yes
				}
				return 0
			}, t, t)
		}
		if t.IsVector() {
			all = append(all, test(lir.Set, lir.Ints, -1))
			continue
		}
		all = append(all, test(lir.Set, lir.Int, 1), test(lir.If, lir.Int, 1))
		for _, result := range []lir.Type{lir.Int, lir.F32, lir.F64} {
			all = append(all, operation{Value: instruction(lir.Value{Op: lir.Select, Type: result, Cond: cond}, t, t, result, result), want: func(x []word) word {
				if holds(t, cond, x[0][0], x[1][0]) {
					return x[2]
				}
				return x[3]
			}})
		}
	}
	return all
}

func vectorOperations() (all []operation) {
	if !jit.Host.Vectors {
		return nil
	}
	for _, t := range []lir.Type{lir.Ints, lir.Floats} {
		element := elementOf(t)
		all = append(all,
			lanewise(lir.Value{Op: lir.Splat, Type: t}, first, element),
			lanewise(lir.Value{Op: lir.Blend, Type: t}, func(mask, y, z int64) int64 { return y&mask | z&^mask }, lir.Ints, t, t),
			operation{Value: instruction(lir.Value{Op: lir.Pack, Type: t}, slices.Repeat([]lir.Type{element}, lir.Lanes)...), want: func(x []word) (packed word) {
				for lane := range packed {
					packed[lane] = x[lane][0]
				}
				return packed
			}},
			operation{Value: instruction(lir.Value{Op: lir.Signs, Type: lir.Int}, t), want: func(x []word) (signs word) {
				for lane, bits := range x[0] {
					signs[0] |= bits >> 63 & (1 << lane)
				}
				return signs
			}})
		for lane := range int64(lir.Lanes) {
			all = append(all, operation{Value: instruction(lir.Value{Op: lir.Lane, Type: element, Int: lane}, t), want: func(x []word) word { return word{x[0][lane]} }})
		}
	}
	return all
}
