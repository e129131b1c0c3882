// Loops move the only pointers to things between variables and the heap, for as long as
// some collections take. Each checks what it finds, so the output does not depend on how long that is.
package main

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"sync/atomic"
)

type Node struct {
	id   int
	data []int
	next *Node
}

func newNode(id int) *Node { return &Node{id: id, data: []int{id, -id}} }

func (n *Node) sound() bool { return len(n.data) == 2 && n.data[0] == n.id && n.data[1] == -n.id }

// Wide is too large for registers.
type Wide struct {
	nodes [18]*Node
	name  string
}

func rotated(w Wide, n *Node) Wide {
	copy(w.nodes[1:], w.nodes[:])
	w.nodes[0], w.name = n, strconv.Itoa(n.id)
	return w
}

var (
	list  *Node
	slots = make([]*Node, 64)
	wide  Wide
)

func reverse(round int) bool {
	list = nil
	for i := range 40 {
		n := newNode(round + i)
		n.next, list = list, n
	}
	for range 5 {
		var reversed *Node
		for list != nil {
			list, list.next, reversed = list.next, reversed, list
		}
		list = reversed
	}
	id := round
	for n := list; n != nil && n.sound() && n.id == id; n = n.next {
		id++
	}
	return id == round+40
}

// hide takes a pointer out of the heap, and holds it through a loop that makes no call.
func hide(round int) bool {
	for i := range slots {
		held := slots[i]
		slots[i] = nil
		if held == nil || i == round%len(slots) {
			held = newNode(i)
		}
		inside, sum := &held.data[1], 0.0
		for k := range 20 {
			sum += math.Sqrt(float64(k - *inside))
		}
		if !held.sound() || *inside != -i || !(sum > 0) {
			return false
		}
		slots[i] = held
	}
	return true
}

func copyWide(round int) bool {
	w := wide
	wide = Wide{}
	for i := range 20 {
		w = rotated(w, newNode(round+i))
	}
	wide = w
	for i, n := range wide.nodes {
		if !n.sound() || n.id != round+19-i {
			return false
		}
	}
	return wide.name == strconv.Itoa(round+19)
}

// spill holds more pointers across calls than there are registers.
func spill(round int) bool {
	a, b, c, d, e, f, g := newNode(1), newNode(2), newNode(3), newNode(4), newNode(5), newNode(6), newNode(7)
	s, t, u := newNode(8).data, newNode(9).data[1:], strconv.Itoa(1000 + round%1000)[1:]
	for range 21 {
		a, b, c, d, e, f, g = b, c, d, e, f, g, newNode(a.data[0])
	}
	return a.id == 1 && g.id == 7 && a.sound() && b.sound() && c.sound() && d.sound() && e.sound() && f.sound() && g.sound() &&
		s[0] == 8 && t[0] == -9 && int(u[2]-'0') == round%10
}

// descend has a pointer to a variable of each caller while the stack grows.
func descend(depth int, above *[2]*Node) bool {
	here := [2]*Node{newNode(depth), above[0]}
	above[0] = nil
	ok := depth == 0 || descend(depth-1, &here)
	above[0] = here[1]
	return ok && here[0].sound() && here[0].id == depth
}

func grow(round int) bool {
	result := make(chan bool)
	go func() { result <- descend(round%200, &[2]*Node{newNode(0)}) }()
	return <-result
}

func appendAll(round int) bool {
	var rows [][]int
	var calls []func() int
	var boxes []any
	for i := range 30 {
		n := newNode(round + i)
		rows, calls, boxes = append(rows, newNode(n.id).data), append(calls, func() int { return n.data[0] }), append(boxes, newNode(n.id))
	}
	for i, row := range rows {
		if row[0] != round+i || calls[i]() != round+i || !boxes[i].(*Node).sound() {
			return false
		}
	}
	return true
}

func main() {
	for i, work := range []func(int) bool{reverse, hide, copyWide, spill, grow, appendAll} {
		var done atomic.Bool
		go func() {
			for range 4 {
				runtime.GC()
			}
			done.Store(true)
		}()
		ok := true
		for round := 0; round < 3 || !done.Load(); round++ {
			ok = work(round) && ok
		}
		fmt.Println(i, ok)
	}
}
