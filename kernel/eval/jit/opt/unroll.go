package opt

import (
	"metrolab/kernel/eval/jit/lir"
)

// A loop is unrolled if it has at most maxVisits rounds, and becomes at most maxUnrolled values.
// The figures are empirical choices: they cover the neighbours of a site and the axes of a space.
const (
	maxVisits   = 13
	maxUnrolled = 600
)

// maxUnrolledFunc is the size of a function beyond which no loop is unrolled, since each takes a pass over it.
const maxUnrolledFunc = 8000

// unroll writes out the innermost loops that have a few rounds. It reports whether there were any.
func unroll(f *lir.Func) (found bool) {
	size := lir.Size(f.Blocks)
	for _, l := range f.Loops() {
		c, ok := counterAt(l.Header)
		if !ok || len(l.Inner) > 0 || l.Header.Seldom {
			continue
		}
		if n, ok := c.visits(maxVisits); ok && n*cost(l.Blocks) <= maxUnrolled && size <= maxUnrolledFunc {
			peel(f, l, n)
			found, size = true, size+n*lir.Size(l.Blocks)
		}
	}
	return found
}

// cost estimates the instructions that the usual paths through the blocks run.
func cost(blocks []*lir.Block) (n int) {
	const call = 30
	for v := range lir.Values(blocks) {
		if n++; (v.Op == lir.Call || v.Op == lir.Math) && !v.Block.Seldom {
			n += call
		}
	}
	return n
}

// peel puts n copies of a loop's body before it.
func peel(f *lir.Func, l *lir.Loop, n int) {
	type use struct {
		user *lir.Value
		arg  int
	}
	var outside []use
	for v := range lir.Values(f.Blocks) {
		for i, x := range v.Args {
			if l.Contains(x.Block) && !l.Contains(v.Block) && (v.Op != lir.Phi || !l.Contains(v.Block.Preds[i])) {
				outside = append(outside, use{v, i})
			}
		}
	}

	var copies []lir.Copy
	header, latch, from := l.Header, l.Latch(), l.Preheader()
	for range n {
		c := f.Copy(l.Blocks)
		lir.Redirect(from, header, c.Blocks[header], header.Incoming(from)...)
		from, copies = c.Blocks[latch], append(copies, c)
		lir.Redirect(from, c.Blocks[header], header, c.Blocks[header].Incoming(from)...)
	}

	variables := map[*lir.Value]*lir.Variable{}
	for _, u := range outside {
		x := u.user.Args[u.arg]
		if variables[x] == nil {
			variables[x] = f.NewVariable(x.Type)
			variables[x].Assign(x.Block, x)
			for _, c := range copies {
				variables[x].Assign(c.Blocks[x.Block], c.Of(x))
			}
		}
		if u.user.Op == lir.Phi {
			u.user.Args[u.arg] = variables[x].AtEnd(u.user.Block.Preds[u.arg])
		} else {
			u.user.Args[u.arg] = variables[x].AtStart(u.user.Block)
		}
	}
}
