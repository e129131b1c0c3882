package main

import (
	"container/heap"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"io"
	"math/big"
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"text/tabwriter"
	"time"
)

type (
	Queue  []int
	Shape  interface{ Area() float64 }
	Square struct{ side float64 }
	State  func() State
	Nest   []Nest
	Trie   map[rune]Trie
	Chain  chan Chain
	Moment time.Time
	Plain  struct{ image.Image }
	Upper  struct{ io.Reader }
)

func (q Queue) Len() int           { return len(q) }
func (q Queue) Less(i, j int) bool { return q[i] < q[j] }
func (q Queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *Queue) Push(x any)        { *q = append(*q, x.(int)) }
func (q *Queue) Pop() (x any)      { x, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]; return }
func (s Square) Area() float64     { return s.side * s.side }

func try(f func()) {
	defer func() {
		failure := recover()
		_, isRuntime := failure.(runtime.Error)
		fmt.Println(failure, isRuntime)
	}()
	f()
}

func main() {
	s, a, text, minus, nine := make([]int, 2, 4), [3]int{}, "abc", -1, uint64(9)
	var none any
	var shape Shape = Square{2}
	var nowhere *[3]int
	var nothing func(float64) float64
	for _, f := range []func(){
		func() { _ = s[minus] }, func() { _ = s[nine] }, func() { _ = a[nine<<60] }, func() { _ = text[nine] }, func() { a[int8(minus)] = 1 },
		func() { _ = s[:nine] }, func() { _ = s[nine:] }, func() { _ = s[minus:] }, func() { _ = s[:minus] }, func() { _ = text[:nine] }, func() { _ = a[:nine] },
		func() { _ = s[0:1:nine] }, func() { _ = s[0:nine:4] }, func() { _ = s[nine:1:4] }, func() { _ = [4]int(s) }, func() { _ = nowhere[1] }, func() { _ = nowhere[:] },
		func() { _ = 1 << minus }, func() { _ = 1 / (minus + 1) }, func() { _ = make([]int, minus) }, func() { _ = make([]int, nine, len(s)) }, func() { _ = make(chan int, minus) },
		func() { _ = none.(int) }, func() { _ = none.(Shape) }, func() { _ = shape.(fmt.Stringer) }, func() { _ = any(shape).(*Square) }, func() { _ = any(Queue{}) == any(Queue{}) },
		func() { map[any]int{}[Queue{}]++ }, func() { Trie(nil)['a'] = nil }, func() { close(Chain(nil)) }, func() { Shape(nil).Area() }, func() { nothing(1) }, func() { panic(nil) },
		func() { defer func() { panic(fmt.Sprint("second after ", recover())) }(); panic("first") },
	} {
		try(f)
	}

	var state State
	steps := 0
	state = func() State {
		if steps++; steps < 3 {
			return state
		}
		return nil
	}
	for f := state; f != nil; f = f() {
	}
	nest, trie, chain := append(Nest{{}, nil}, Nest{{{}}}), Trie{'a': Trie{}}, make(Chain, 1)
	trie['a']['b'] = nil
	chain <- chain
	for _, inner := range nest[2:] {
		fmt.Println(steps, nest, inner[0], len(inner), trie, <-chain == chain)
	}

	q := &Queue{5, 1}
	heap.Init(q)
	heap.Push(q, 3)
	fmt.Println(heap.Pop(q), heap.Pop(q), time.Time(Moment(time.Unix(0, 0).UTC())).Year())
	var picture image.Image = Plain{image.NewUniform(color.White)}
	data, _ := io.ReadAll(Upper{strings.NewReader("read")})
	fmt.Println(picture.At(0, 0), string(data), binary.BigEndian.Uint16(data), new(big.Int).Lsh(big.NewInt(1), 70), url.Values{"a": {"b"}}.Encode())
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 1, ' ', 0)
	fmt.Fprintln(w, "a\t", shape)
	w.Flush()
	fmt.Print(regexp.MustCompile(`\d`).ReplaceAllStringFunc(table.String(), func(s string) string { return s + s }))
	for line := range strings.Lines("x\ny") {
		fmt.Printf("%q %T\n", line, strings.Lines(""))
	}
}
