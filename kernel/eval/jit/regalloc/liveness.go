package regalloc

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// A span is the positions from start up to, but without, end. An instruction reads its
// arguments at an even position, and defines its value at the next one.
type span struct{ start, end int }

// liveness says where each value is live.
type liveness struct {
	size  int      // the number of positions
	spans [][]span // by ID; sorted and disjoint

	calls   []*lir.Value
	callAt  []int     // the position at which each reads
	weights []float64 // the sum of the weights of the calls before each
}

func findLiveness(f *lir.Func) *liveness {
	l := &liveness{spans: make([][]span, f.NumValues()), weights: []float64{0}}
	at, blocks := make([]int, f.NumValues()), make([]span, f.NumBlocks())
	for _, b := range f.Blocks {
		blocks[b.ID].start = l.size
		for _, phi := range b.Phis {
			at[phi.ID] = l.size - 1 // so that it is defined at the start
		}
		for _, v := range b.Values {
			if v.Op == lir.Result {
				at[v.ID] = at[v.Args[0].ID]
				continue
			}
			l.size += 2
			if at[v.ID] = l.size; v.Op == lir.Call {
				l.calls, l.callAt = append(l.calls, v), append(l.callAt, l.size)
				l.weights = append(l.weights, l.weights[len(l.weights)-1]+b.Weight())
			}
		}
		l.size += 2
		blocks[b.ID].end = l.size
	}

	// From each use, a value is live on every path back to its definition.
	liveOut := make([]*lir.Value, f.NumBlocks()) // the value last found to be live at the end of each block
	uses := f.Uses()
	for v := range lir.Values(f.Blocks) {
		if v.Type == lir.Void {
			continue
		}
		defined := at[v.ID] + 1
		spans := []span{{defined, defined + 1}}
		var reach func(b *lir.Block, end int)
		throughEnd := func(b *lir.Block) {
			if liveOut[b.ID] != v {
				liveOut[b.ID] = v
				reach(b, blocks[b.ID].end)
			}
		}
		reach = func(b *lir.Block, end int) {
			if b == v.Block {
				spans = append(spans, span{defined, end})
				return
			}
			spans = append(spans, span{blocks[b.ID].start, end})
			for _, pred := range b.Preds {
				throughEnd(pred)
			}
		}
		for _, user := range uses[v.ID] {
			if user.Op != lir.Phi {
				reach(user.Block, at[user.ID]+1)
				continue
			}
			for i, x := range user.Args {
				if x == v {
					throughEnd(user.Block.Preds[i])
				}
			}
		}
		l.spans[v.ID] = merged(spans)
	}
	return l
}

// merged sorts spans, and joins those that touch.
func merged(spans []span) []span {
	slices.SortFunc(spans, func(s, t span) int { return s.start - t.start })
	out := spans[:1]
	for _, s := range spans[1:] {
		if last := &out[len(out)-1]; s.start <= last.end {
			last.end = max(last.end, s.end)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// union returns the spans of both lists, unless two overlap.
func union(a, b []span) (all []span, ok bool) {
	for len(a) > 0 && len(b) > 0 {
		if a[0].start > b[0].start {
			a, b = b, a
		}
		if a[0].end > b[0].start {
			return nil, false
		}
		all, a = append(all, a[0]), a[1:]
	}
	return merged(slices.Concat(all, a, b)), true
}

// across yields, for each span of v, the range of the calls that it is live before and after.
func (l *liveness) across(v *lir.Value) func(yield func(first, end int) bool) {
	return func(yield func(first, end int) bool) {
		for _, s := range l.spans[v.ID] {
			first, _ := slices.BinarySearch(l.callAt, s.start)
			end, _ := slices.BinarySearch(l.callAt, s.end-1)
			if !yield(first, end) {
				return
			}
		}
	}
}

func (l *liveness) callsAcross(v *lir.Value) (calls []*lir.Value) {
	for first, end := range l.across(v) {
		calls = append(calls, l.calls[first:end]...)
	}
	return calls
}

func (l *liveness) weightAcross(v *lir.Value) (weight float64) {
	for first, end := range l.across(v) {
		weight += l.weights[end] - l.weights[first]
	}
	return weight
}

// A bitset holds positions.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, size/64+1) }

// words yields the words that a span touches, with the bits that it has in each.
func (s span) words(yield func(int, uint64) bool) {
	for i := s.start / 64; i*64 < s.end; i++ {
		low, high := max(s.start-i*64, 0), min(s.end-i*64, 64)
		if !yield(i, 1<<high-1<<low) {
			return
		}
	}
}

func (b bitset) any(s span) bool {
	for i, bits := range s.words {
		if b[i]&bits != 0 {
			return true
		}
	}
	return false
}

func (b bitset) add(s span) {
	for i, bits := range s.words {
		b[i] |= bits
	}
}
