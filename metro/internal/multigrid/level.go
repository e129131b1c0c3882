package multigrid

import (
	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
)

// sweep is the number of states in one run of Gauss-Seidel. Runs go on side by side, and see
// each other's old values.
const sweep = 4 * par.Block

// A level is a Laplacian laid out for smoothing.
type level struct {
	rows      []row
	arcs      []arc
	inverse   []float64 // of the diagonal
	guess     []float64 // the solution between the two smoothings
	aggregate []int32   // the coarse state of each state
	coarse    visit
}

// A row says where the arcs of a state lie: those to earlier states of its run from start, those
// to other runs from outside, and those to later states of its run from later until end.
type row struct{ start, outside, later, end int32 }

type arc struct {
	conductance float64
	to          int32
}

func newLevel(g graph) *level {
	n := g.len()
	l := &level{
		rows: budget.Make[row](n), arcs: budget.Make[arc](len(g.to)),
		inverse: budget.Make[float64](n), guess: budget.Make[float64](n),
	}
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			r := row{g.start[i], g.start[i], g.start[i+1], g.start[i+1]}
			var degree float64
			for e := r.start; e < r.end; e++ {
				a := arc{g.conductance[e], g.to[e]}
				degree += a.conductance
				if lo <= a.to && a.to < i {
					l.arcs[r.outside] = a
					r.outside++
				} else if i < a.to && a.to < hi {
					r.later--
					l.arcs[r.later] = a
				}
			}
			for e, at := r.start, r.outside; at < r.later; e++ {
				if j := g.to[e]; j < lo || j >= hi {
					l.arcs[at] = arc{g.conductance[e], j}
					at++
				}
			}
			l.rows[i], l.inverse[i] = r, 1/degree
		}
	})
	return l
}

func (l *level) runs(f func(lo, hi int32)) {
	n := len(l.rows)
	par.For((n+sweep-1)/sweep, func(k int) { f(int32(k*sweep), int32(min((k+1)*sweep, n))) })
}

func inflow(arcs []arc, x []float64) (sum float64) {
	for _, a := range arcs {
		sum += a.conductance * x[a.to]
	}
	return sum
}

// multiply writes the rows [lo, hi) of Kx to dst.
func (l *level) multiply(dst, x []float64, lo, hi int) {
	for i := lo; i < hi; i++ {
		here, sum := x[i], 0.0
		for _, a := range l.arcs[l.rows[i].start:l.rows[i].end] {
			sum += a.conductance * (here - x[a.to])
		}
		dst[i] = sum
	}
}

// presmooth sweeps forwards from zero, and writes the residual. Each needs half of the arcs.
func (l *level) presmooth(b, residual []float64) {
	arcs, guess := l.arcs, l.guess
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			r := &l.rows[i]
			guess[i] = (b[i] + inflow(arcs[r.start:r.outside], guess)) * l.inverse[i]
		}
	})
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			r := &l.rows[i]
			residual[i] = inflow(arcs[r.outside:r.end], guess)
		}
	})
}

// postsmooth adds the coarse correction, and sweeps backwards into x.
func (l *level) postsmooth(x, b []float64) {
	arcs, guess, correction := l.arcs, l.guess, l.coarse.x
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			guess[i] += correction[l.aggregate[i]]
		}
	})
	l.runs(func(lo, hi int32) {
		for i := hi - 1; i >= lo; i-- {
			r := &l.rows[i]
			x[i] = (b[i] + inflow(arcs[r.start:r.later], guess) + inflow(arcs[r.later:r.end], x)) * l.inverse[i]
		}
	})
}
