package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/vector"
)

// maxWidened bounds the size of a loop that is vectorised, and maxWidenings their number in one
// function. Both only keep the time to compile in bounds.
const (
	maxWidened   = 600
	maxWidenings = 12
)

// vectorise widens the loops that have a counter, the outer ones first. An inner
// loop is still worth it, since its outer one may have few rounds or give up.
func vectorise(f *lir.Func) {
	var headers []*lir.Block
	for _, l := range slices.Backward(f.Loops()) {
		headers = append(headers, l.Header)
	}
	widened := 0
	for _, header := range headers {
		if widened < maxWidenings && widen(f, header) {
			f.Loops()
			widened++
		}
		if header.End().Op == lir.If && header.End().Int == vector.Only {
			keepOnly(header, false)
			return
		}
	}
}

func widen(f *lir.Func, header *lir.Block) bool {
	c, ok := counterAt(header)
	if !ok || c.step < 0 || header.Seldom || lir.Size(header.Loop.Blocks) > maxWidened {
		return false
	}
	l := vector.Loop{Loop: header.Loop, Steps: map[*lir.Value]int64{}, Exit: c.exit, Counter: c.phi, Limit: c.limit, Ahead: c.ahead}
	for _, phi := range header.Phis {
		l.Steps[phi] = stepOf(header.Loop, phi)
	}
	_, isShort := c.visits(lir.Lanes + 1)
	return !isShort && vector.Widen(f, l)
}
