package main

import (
	"fmt"
	"math"
)

type (
	Mover interface {
		Move(step int8, to [2]float64) (Site, bool)
	}
	Site struct {
		X float64
		n int8
	}
	Lazy     int8
	Walker   struct{ at Site }
	Embedder struct{ *Walker }
	Careful  struct{}
)

func (l Lazy) Move(step int8, to [2]float64) (Site, bool) { return Site{to[1], int8(l) + step}, false }

func (w *Walker) Move(step int8, to [2]float64) (Site, bool) {
	w.at = Site{w.at.X + to[0], w.at.n + step}
	return w.at, true
}

func (Careful) Move(_ int8, to [2]float64) (s Site, ok bool) {
	defer func() { ok = recover() != nil }()
	panic(to[0] * 2)
}

func try(f func()) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Println(failure)
		}
	}()
	f()
}

func main() {
	w := new(Walker)
	for i, m := range []Mover{Lazy(1), new(Lazy(2)), w, Embedder{w}, Careful{}, (*Walker)(nil), nil} {
		try(func() {
			for range 2 {
				fmt.Println(m.Move(int8(i), [2]float64{0.5, 2}))
			}
		})
	}
	for _, s := range [][]int{nil, {}, make([]int, 2, 3)} {
		for low := -1; low < 5; low++ {
			try(func() {
				for high := 0; high < 5; high++ {
					cut := s[low:max(low, high)]
					fmt.Print(len(cut), cap(cut), cut == nil, len(s[:high]), len(s[low:]), "; ")
				}
			})
		}
	}
	visits := map[Site]int{}
	for _, x := range []float64{0, math.Copysign(0, -1), math.NaN(), 1} {
		a, b := Site{x, 1}, Site{x * 0, 1}
		visits[a]++
		n, seen := visits[b]
		fmt.Println(a == b, [1]Site{a} != [1]Site{a}, n, seen)
	}
}
