package elim

import (
	"context"
	"math"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

const (
	leafSize = 16      // a set this small is not cut further
	forkSize = 1 << 14 // halves this large are cut concurrently
	pollSize = 1 << 10 // a larger set first checks for cancellation
)

// A dissector cuts sets of states in two along a level set of a function that changes by at most
// 1 along an edge. On a grid the functions are the diagonals x ± y ± z, whose level sets enclose
// more cells for their size than those of the axes do. Elsewhere it is a distance in the graph.
type dissector struct {
	ctx       context.Context
	net       *network.Network
	order     []int32   // permuted in place to [first half, second half, separator]
	spare     []int32   // scratch, shared out like order
	diagonals [][]int32 // for each diagonal, its value at each state
	distance  []int32   // used if there are no diagonals
}

// Marks in dissector.distance.
const (
	unseen    = -1 // by the current search
	separated = -2 // in an earlier separator, which keeps a search within its set
)

// bounds holds the least and greatest possible value of each diagonal on a set. There are at most four.
type bounds [4][2]int32

// dissect returns the order of elimination and the tree of separators.
func dissect(ctx context.Context, g *network.Network) ([]int32, *front) {
	n := g.Len()
	d := &dissector{ctx: ctx, net: g, order: make([]int32, n), spare: make([]int32, n), diagonals: diagonals(g)}
	for i := range d.order {
		d.order[i] = int32(i)
	}
	var b bounds
	for k, level := range d.diagonals {
		b[k] = [2]int32{slices.Min(level), slices.Max(level)}
	}
	if d.diagonals == nil {
		d.distance = make([]int32, n)
	}
	return d.order, d.split(0, n, b, new([]int32))
}

// diagonals returns the value of each diagonal at each state, or nil unless g is a grid of at most
// three dimensions with no periodic axis and no steps of its own.
func diagonals(g *network.Network) [][]int32 {
	l := g.Lattice
	if l == nil || l.Steps != nil || len(l.Shape) > 3 || slices.Contains(l.Periodic, true) {
		return nil
	}
	levels := make([][]int32, 1<<(len(l.Shape)-1))
	for k := range levels {
		levels[k] = make([]int32, g.Len())
	}
	l.Each(func(state int32, index []int) {
		for signs, level := range levels {
			sum := 0
			for axis, i := range index {
				sum += i * (1 - 2*(signs>>axis&1))
			}
			level[state] = int32(sum)
		}
	})
	return levels
}

// split orders the states in order[lo:hi]. counts is scratch for one goroutine.
func (d *dissector) split(lo, hi int, b bounds, counts *[]int32) *front {
	f := &front{first: int32(lo), end: int32(hi)}
	if hi-lo <= leafSize || hi-lo > pollSize && d.ctx.Err() != nil {
		return f
	}
	set, spare := d.order[lo:hi], d.spare[lo:hi]
	best := cut{cost: math.Inf(1)}
	var level []int32
	left, right := b, b
	if d.diagonals == nil {
		level = d.distance
		best = bestCut(set, level, &[2]int32{0, d.setLevels(set, spare)}, true, counts)
	} else {
		chosen := 0
		for k, diagonal := range d.diagonals {
			if c := bestCut(set, diagonal, &b[k], false, counts); c.cost < best.cost {
				best, chosen, level = c, k, diagonal
			}
		}
		left, right = b, b
		left[chosen][1], right[chosen][0] = best.level-1, best.level+1
	}
	if math.IsInf(best.cost, 1) { // nothing separates the set, as in a clique
		return f
	}

	mid, top := best.below, best.below+best.above
	i, j, k := 0, mid, top
	for _, state := range set {
		switch l := level[state]; {
		case l < best.level:
			spare[i] = state
			i++
		case l > best.level:
			spare[j] = state
			j++
		default:
			spare[k] = state
			k++
		}
	}
	copy(set, spare)
	if d.diagonals == nil {
		for _, state := range set[top:] {
			d.distance[state] = separated
		}
	}

	f.first = int32(lo + top)
	if min(best.below, best.above) < forkSize {
		f.children = [2]*front{d.split(lo, lo+mid, left, counts), d.split(lo+mid, lo+top, right, counts)}
	} else {
		d.splitInParallel(f, [2]part{{lo, lo + mid, left}, {lo + mid, lo + top, right}})
	}
	return f
}

// A part is the set order[lo:hi], with its bounds.
type part struct {
	lo, hi int
	bounds bounds
}

// splitInParallel makes the children of f. No edge joins the halves, so neither reads what the
// other writes.
func (d *dissector) splitInParallel(f *front, halves [2]part) {
	par.For(len(halves), func(i int) {
		f.children[i] = d.split(halves[i].lo, halves[i].hi, halves[i].bounds, new([]int32))
	})
}

// A cut is a level, and the numbers of states below and above it.
type cut struct {
	level        int32
	below, above int
	cost         float64
}

// bestCut finds the level set that is smallest for the number of pairs that it parts. It tries
// every level, or with oddOnly the odd ones, and shrinks span to the levels that occur.
func bestCut(set, level []int32, span *[2]int32, oddOnly bool, scratch *[]int32) cut {
	base, size := span[0], int(span[1]-span[0])+1
	*scratch = slices.Grow((*scratch)[:0], size)
	counts := (*scratch)[:size]
	clear(counts)
	for _, state := range set {
		counts[level[state]-base]++
	}
	best := cut{cost: math.Inf(1)}
	below := 0
	for i, count := range counts {
		above := len(set) - below - int(count)
		if below == 0 {
			span[0] = base + int32(i)
		} else if above > 0 && (!oddOnly || i%2 == 1) {
			// The small constant makes the most even of several empty levels the best.
			if cost := (float64(count) + 0.01) / (float64(below) * float64(above)); cost < best.cost {
				best = cut{base + int32(i), below, above, cost}
			}
		}
		if above == 0 {
			span[1] = base + int32(i)
			break
		}
		below += int(count)
	}
	return best
}

// setLevels gives each state of a set a level, such that every odd level separates the set, and
// returns the highest. The pieces of a disconnected set get even levels of their own. In a
// connected set the level is twice the distance from a remote state, plus 1 if the state has a
// neighbour that is further still.
func (d *dissector) setLevels(set, queue []int32) int32 {
	reset := func() {
		for _, state := range set {
			d.distance[state] = unseen
		}
	}
	reset()
	reached := d.search(set[0], queue)
	if len(reached) < len(set) {
		reset()
		level := int32(-2)
		for _, start := range set {
			if d.distance[start] == unseen {
				level += 2
				for _, state := range d.search(start, queue) {
					d.distance[state] = level
				}
			}
		}
		return level
	}
	// The last state reached is a remote one (a pseudo-peripheral node, after George and Liu).
	reset()
	reached = d.search(reached[len(reached)-1], queue)
	return d.distance[reached[len(reached)-1]]
}

// search visits the unseen states that start is connected to, nearest first.
func (d *dissector) search(start int32, queue []int32) []int32 {
	queue = append(queue[:0], start)
	d.distance[start] = 0
	for head := 0; head < len(queue); head++ {
		state := queue[head]
		next := d.distance[state] + 2
		for _, j := range d.net.Neighbours(state) {
			if d.distance[j] == unseen {
				d.distance[j] = next
				queue = append(queue, j)
			}
			if d.distance[j] == next {
				d.distance[state] = next - 1
			}
		}
	}
	return queue
}
