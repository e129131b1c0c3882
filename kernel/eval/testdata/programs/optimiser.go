// Each function here tempts one pass of the compiler to assume too much.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

func try(name string, f func()) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Println(name, failure)
		}
	}()
	f()
}

// hidden holds arguments of which the compiler is to know nothing, even in an inlined function.
var hidden struct {
	p    *float64
	x, y []float64
}

func ramp(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i*i%17) - 5.25
	}
	return x
}

// A part of a part of a nil slice is nil.
func staysNil(s []int, a, b int) (bool, bool, bool) {
	return s[a:][b:] == nil, s[a:][:b][b:] == nil, s[0:][b:][a:] != nil
}

// The sum is cut to a byte only in some rounds.
func narrowedAtTimes(x, y []float64, from float64) int {
	n := 1000
	for i := range x {
		y[i] = math.Sqrt(x[i]*x[i]+1) / (x[i] + 0.1)
		n += 300
		if x[i] > from {
			n = int(int8(n))
		}
	}
	return n
}

func narrowCount(x, y []float64) (n int8, m uint8) {
	for i := range x {
		y[i] = math.Sqrt(x[i]*x[i]+1) / (x[i] + 0.1)
		if x[i] > 0 {
			n += 50
		} else {
			m -= 77
		}
	}
	return n, m
}

// Once the loop is unrolled, rounds that never run store integers where the floats are.
func pastTheArray(n int, c bool) (int, float64) {
	var v struct {
		a    [2]int
		f, g float64
	}
	if v.f = 1.5; c {
		v.g = 2
	}
	s := v.a[:n]
	for i := 0; i < 4; i++ {
		if i < n {
			s[i] += i + 7
		}
	}
	return v.a[0] + v.a[1], v.f + v.g
}

func shifted(x []float64, to, from, n, step int) {
	a, b := x[to:], x[from:]
	for i := 0; i < n; i++ {
		a[i] = math.Sqrt(b[i*step]*b[i*step]+1) / 3
	}
}

func storeThenLoad(x []float64, to, from, n int) (sum float64) {
	a, b := x[to:], x[from:]
	for i := 0; i < n; i++ {
		a[i] = float64(i) / 7
		sum += math.Sqrt(b[i]*b[i]+1) / 3
	}
	return sum
}

func twoStores(x []float64, first, second, n int) {
	a, b := x[first:], x[second:]
	for i := 0; i < n; i++ {
		a[i], b[i] = math.Sqrt(float64(i)), 1/float64(i+1)
	}
}

// The sum lives in the slice that it reads.
func sumInto(p *float64, x []float64) {
	for _, v := range x {
		*p += math.Sqrt(v*v+1) / 9
	}
}

func scaleBy(p *float64, x []float64) {
	for i := range x {
		x[i] = x[i] / *p
	}
}

func rows(table [][]float64, out []float64) {
	for i := range out {
		s := 0.0
		for _, v := range table[i] {
			s += v / 3
		}
		out[i] = s
	}
}

func overlaps() {
	for to := range 6 {
		for from := range 6 {
			x, y, z := ramp(40), ramp(40), ramp(40)
			shifted(x, to, from, 13, 1+to*from%2)
			twoStores(z, to, from, 13)
			fmt.Println(to, from, x[:19], storeThenLoad(y, to, from, 13), z[:19])
		}
		x := ramp(12)
		hidden.p = &x[to]
		try("sum", func() { sumInto(hidden.p, x) })
		try("scale", func() { scaleBy(hidden.p, x) })
		fmt.Println(x)
		table := make([][]float64, 9)
		for i := range table {
			table[i] = x[(i+to)%9:][:3]
		}
		rows(table, x[:9])
		fmt.Println(x)
	}
	x := ramp(23)
	try("shifted", func() { shifted(x, 12, 0, 20, 1) })
	fmt.Println(x)
}

// Each loop goes just too far. There is room behind the slices, where a missing check shows.
func justTooFar() {
	for n := 8; n < 13; n++ {
		all := ramp(20)
		hidden.x, hidden.y = all[:n], ramp(20)
		try("lanes", func() {
			x := hidden.x
			for i, v := range hidden.y {
				x[i] = math.Sqrt(v*v+1) / 3
			}
		})
		try("next", func() {
			x := hidden.x
			for i := 0; i < len(x); i++ {
				x[i+1] += x[i]
			}
		})
		try("second", func() {
			x := hidden.x
			for i := 0; i < len(x)-1; i++ {
				x[i+2] += x[i+1]
			}
		})
		try("inclusive", func() {
			x := hidden.x
			for i := 0; i <= len(x); i++ {
				x[i]++
			}
		})
		fmt.Println(all)
	}
	var a [64]int
	try("after", func() {
		i := 0
		for ; i <= 63; i++ {
			a[i] = i
		}
		fmt.Println(i%64, i&63)
		a[i]++
	})
	try("before", func() {
		i := 61
		for ; i > 0; i -= 2 {
			a[i] = i
		}
		fmt.Println(i%4, i/2)
		a[i]++
	})
}

type node struct {
	weight float64
	next   *node
}

// The loads are safe only in the rounds that make them.
func guarded(nodes []*node, index []int, x []float64, divisors []int) (sum float64) {
	for i, p := range nodes {
		if p != nil {
			sum += math.Sqrt(p.weight) / 3
		}
		if k := index[i]; k >= 0 && k < len(x) {
			sum += x[k] / 7
		}
		if d := divisors[i]; d != 0 {
			sum += float64(100/d) / 11
		}
	}
	return sum
}

func neverLoaded(p *node, n, from int) (sum float64) {
	for i := range n {
		if i >= from {
			sum += p.next.next.weight
		}
	}
	return sum
}

func nearTheEnds(from, to int) (sum float64, n, negative int) {
	for i := from; i < to; i += 3 {
		if sum += math.Sqrt(math.Abs(float64(i))) / 3; i < 0 {
			negative++
		}
		if n++; n == 20 {
			break
		}
	}
	for i := from; i <= to && n < 40; i++ {
		n, negative = n+1, negative+i>>63+i%4+i/8%3
	}
	for i := to; i >= from && n < 60; i-- {
		n, negative = n+1, negative+i>>63+i%4
	}
	return sum, n, negative
}

func twoEntries(n int, late bool, x []float64) (sum float64) {
	for k := range x {
		i := 0
		if late != (k%3 == 0) {
			goto second
		}
	first:
		sum += x[k] / 3
		i++
	second:
		sum *= 0.75
		if i += 2; i < n {
			goto first
		}
	}
	return sum
}

// The table of a formula must notice that the factor has changed.
func remembered(spins []int8, beta *float64) (sum float64) {
	for i, s := range spins {
		sum += math.Exp(-*beta * float64(s))
		if i%5 == 4 {
			*beta *= -0.5
		}
	}
	return sum
}

// Draws in line and draws by calls share the generator's state.
func draws(r *rand.Rand) (sum float64) {
	for range 50 {
		sum += r.Float64() + r.NormFloat64() + float64(r.IntN(7)) + r.ExpFloat64() + r.Float64()
	}
	return sum
}

var state struct {
	n     int
	a     [4]int
	scale float64
}

func throughPointers(p *int, s []int) int {
	for i := 0; i < 20; i++ {
		state.n += state.a[1]
		*p += 3
		s[i%len(s)] += state.n
	}
	return state.n
}

func main() {
	fmt.Println(staysNil(nil, 0, 0))
	fmt.Println(staysNil([]int{}, 0, 0))
	for _, from := range []float64{-10, 3, 9, 100} {
		fmt.Println(narrowedAtTimes(ramp(42), ramp(42), from))
	}
	fmt.Println(narrowCount(ramp(42), ramp(42)))
	for n := range 4 {
		try("past", func() { fmt.Println(pastTheArray(n, n == 1)) })
	}
	overlaps()
	justTooFar()

	nodes, index, divisors := make([]*node, 30), make([]int, 30), make([]int, 30)
	for bad := 29; bad > 0; bad -= 9 {
		for i := range nodes {
			nodes[i], index[i], divisors[i] = &node{weight: float64(i)}, i%5, i-40
		}
		nodes[bad], index[bad-1], divisors[bad-2] = nil, 1<<50, 0
		fmt.Println(guarded(nodes, index, ramp(5), divisors))
	}
	for _, p := range []*node{nil, {}, {next: &node{next: &node{weight: 2}}}} {
		fmt.Println(neverLoaded(p, 20, 20))
		try("loaded", func() { fmt.Println(neverLoaded(p, 20, 10)) })
	}

	ends := []int{math.MinInt64, math.MinInt64 + 7, -1 << 53, -9, 1<<53 - 9, math.MaxInt64 - 16, math.MaxInt64 - 1, math.MaxInt64}
	for _, from := range ends {
		for _, to := range ends {
			fmt.Println(nearTheEnds(from, to))
		}
	}
	fmt.Println(twoEntries(7, true, ramp(11)), twoEntries(7, false, ramp(11)))
	beta := 0.4
	fmt.Println(remembered([]int8{1, -1, 33, 1, 1, -1, 1, 33, -31, 0, 0, 1, 1, -1, 1, 1}, &beta), beta)
	fmt.Println(draws(rand.New(rand.NewPCG(1, 2))))
	for _, p := range []*int{&state.n, &state.a[1], new(int)} {
		fmt.Println(throughPointers(p, state.a[:]), state)
	}
}
