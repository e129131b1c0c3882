// Operands whose order the language leaves open, and ranges that evaluate nothing.
package main

import (
	"fmt"
	"math"
)

type P struct{ a, b int }

func (p P) Plus(k int) int { return p.a + k }
func (p *P) Inc() int      { p.a++; return p.a }

type Adder interface{ Plus(int) int }

var (
	n     int
	x     float64
	flag  bool
	text  string
	p     P
	ptr   *P
	list  []int
	array [3]int
	table map[int]int
	f     func(int) int
	held  any
	adder Adder
)

func reset() {
	n, x, flag, text, p, ptr, list, array = 0, 1, false, "a", P{}, &P{}, []int{10, 20, 30}, [3]int{}
	table, f, held, adder = map[int]int{0: 5, 1: 6}, func(k int) int { return k }, 0, P{}
}

// next changes every variable.
func next() int {
	n, x, flag, text, ptr = n+1, x*2, !flag, text+"b", &P{n + 7, 0}
	p.a++
	list[0]++
	list = append([]int(nil), list...)
	array[0]++
	table[0]++
	f, held, adder = func(k int) int { return 100 * k }, n, P{50, 0}
	return n
}

func pair() (int, int)            { return next(), next() }
func both() (int, int)            { return n, next() }
func named() (r int)              { return r + func() int { r = 5; return 1 }() }
func id[T any](v T) T             { return v }
func sum[T int | float64](v *T) T { return *v + func() T { *v++; return 0 }() }
func show(values ...any)          { fmt.Println(values...) }
func add(a, b int) int            { return 10*a + b }

var initial = func() []int { reset(); return []int{n, next()} }()

var (
	literal    = []int{n, next(), n + next()}
	pointer    = &P{n, next()}
	call       = add(n, next())
	one, other = id2(n, next())
	entries    = map[int]int{n: next(), 100: n + next()}
	compared   = n == next()
)

func id2(a, b int) (int, int) { return a, b }
func boxed() (any, any, int)  { return n, n > 0, next() }

var cases = []func(){
	func() { show(initial, literal, pointer, call, one, other, entries, compared) },
	func() { show(boxed()) },
	func() { var a, b any; a, b, _ = n, n > 0, next(); var c, _ any = n > 1, next(); show(a, b, c) },
	func() { show([]int{n, next(), n}) },
	func() { fmt.Println(n, x, flag, text, p, ptr, list, array, held, next()) },
	func() { show(both()) },
	func() { show(named()) },
	func() { n += next(); show(n) },
	func() { x = x*3 + float64(next()); show(x) },
	func() { n = n*10 + next()*100 + n; show(n) },
	func() { list[n] = next(); show(list) },
	func() { list[n] += next(); show(list) },
	func() { array[n]++; array[n], n = next(), n+1; show(array, n) },
	func() { table[n] = next(); show(table) },
	func() { table[n] += next(); show(table) },
	func() { ptr.a = 3 + next(); show(*ptr) },
	func() { list[n], array[n] = pair(); show(list, array) },
	func() { var ok bool; array[n], ok = table[next()]; show(array, ok) },
	func() { show(list[0], array[0], table[0], p.a, ptr.a, *ptr, next()) },
	func() { show(-n, n+1, float64(n), x/2, text+"!", next()) },
	func() { show(n > 0, !flag, P{n, n}, &P{n, n}, [2]int{n, n}, byte(n), complex(x, 0), int32(n), next()) },
	func() { show([]any{n, n > 0, P{n, 0}, next()}, struct{ a, b any }{b: n > 0, a: next()}) },
	func() { show(len(text), text[n:], list[:n+1], []byte(text), min(n, 5), held.(int), next()) },
	func() { show(list[n:next()]) },
	func() { show(list[n+0 : next()+1]) },
	func() { show(math.Sqrt(x), x, math.Pow(x, float64(next())), x) },
	func() { show(add(n, next()), add(n, 0), n, add(next(), n)) },
	func() { show(id(n), n, id(next())) },
	func() { show(n, add(pair())) },
	func() { show(f(next()), p.Plus(next())) },
	func() { show(adder.Plus(next())) },
	func() { show(ptr.Plus(next())) },
	func() { show(P{n, next()}, []P{{n, 0}, {next(), n}}, []*P{{n, 0}, {next(), n}}[0].a) },
	func() { show(map[string]int{"a": n, "b": n + next(), "c": n}, n, next()) },
	func() { show(map[int]P{n: {n, next()}}) },
	func() { m := map[P]int{}; m[P{n, 0}] = next(); show(m) },
	func() { m := map[float64]int{}; m[x] = next(); m[x+1] = next(); show(m) },
	func() { show(P{n, 0} == P{next(), 0}, p == P{next(), 0}) },
	func() { show(n == 0 && flag, n, n == 0 && n == next(), n > 5 || n == next(), n) },
	func() { list = append(list, n, next()); show(list) },
	func() { show(append(list[:1], n), next()) },
	func() { text += fmt.Sprint(next()); show(text) },
	func() { show(text + fmt.Sprint(next()) + text) },
	func() { a, b := n, next(); var c, d = n, next(); show(a, b, c, d) },
	func() {
		var (
			a = n
			b = n + next()
		)
		show(a, b)
	},
	func() {
		if n == next() {
			show("if")
		}
		if k := n + next(); k == 0 {
		} else if n == next() && n == next() {
			show("else if", k)
		}
	},
	func() {
		var saved []func() int
		for i := n + next(); n+next() < 12; i += n - next() + 1 {
			if saved = append(saved, func() int { return i }); i == 3 {
				continue
			}
			show(i, n)
		}
		show(saved[0](), len(saved))
	},
	func() {
	outer:
		for _, v := range []int{n, next(), n} {
			for range 2 {
				show(v)
				continue outer
			}
		}
	},
	func() {
	again:
		show(n, next())
		if n < 2 {
			goto again
		}
	},
	func() {
		switch n - next() {
		case 5:
		default:
			show("default")
		case 7, n - next():
			show("case")
			fallthrough
		case next():
			show("fell", n)
		}
		switch {
		case n != next():
			show("differs")
		default:
			show("same")
		}
	},
	func() {
		switch v := []any{n, next()}[0].(type) {
		case int:
			show(v)
		}
	},
	func() {
		c := make(chan int, 2)
		c <- n + next()
		select {
		case c <- n + next():
		default:
		}
		show(<-c, <-c)
	},
	func() { defer show(n, next()); next() },
	func() {
		done := make(chan int)
		go func(a, b int) { done <- add(a, b) }(n, next())
		show(<-done)
	},
	func() {
		k, q := 0, P{}
		step := func() int { k++; return k }
		show(k, q, step(), q.Inc())
	},
	func() { k := 1; show(sum(&k), sum(&x)) },
	func() {
		for v := range func(yield func(int) bool) { yield(1) } {
			show(v, n, next())
		}
	},
	func() { var none []int; show(none[n+3], func() int { show("called"); return 0 }()) },

	// An array of constant length is not evaluated by len, cap or a range over its indices.
	func() { show(len(*nilArray), cap(*nilArray), len(nilArray)) },
	func() {
		var outer *struct {
			a [2]int
			p *[2]int
		}
		var rows [][2]int
		for range *nilArray {
			n++
		}
		for i := range *nilArray {
			show(i)
		}
		for n = range outer.a {
		}
		for i := range outer.p {
			show(i, n)
		}
		for i := range rows[len(array)] {
			show(i)
		}
		for i := range *(*[2]int)(nil) {
			show(i)
		}
	},
	func() {
		for range *noArray() {
		}
	},
	func() {
		for i, _ := range *nilArray {
			show(i)
		}
	},
	func() { show(len(*noArray())) },
	func() { show(cap(noArray())) },
	func() {
		for i := range noArray() {
			show(i)
		}
	},
	func() {
		for _, v := range *nilArray {
			show(v)
		}
	},
	func() {
		for _, v := range nilArray {
			show(v)
		}
	},
	func() { show(genericLiterals[map[int]int, []any]()) },
}

func genericLiterals[M ~map[int]int, S ~[]any]() (M, S, []M) {
	k := 0
	step := func() int { k++; return k }
	return M{k: step(), step(): k, k + 10: step()}, S{k, [2]int{k, 0}, step()}, []M{{k: k, step(): k}}
}

var nilArray *[2]int

func noArray() *[2]int { return nil }

func main() {
	for i, run := range cases {
		reset()
		fmt.Print(i, ": ")
		func() {
			defer func() {
				if failure := recover(); failure != nil {
					show(failure)
				}
			}()
			run()
		}()
	}
}
