package multigrid

import (
	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
)

// runLength is the number of states in one run of Gauss-Seidel. Runs go on in parallel, and see
// each other's old values. It is fixed, so the result does not depend on the number of processors.
const runLength = 4 * par.Block

// A level is a Laplacian laid out for smoothing.
type level struct {
	graph
	rows      []row
	arcs      []arc
	degree    []float64
	guess     []float64 // the solution between the two smoothings
	aggregate []int32   // the coarse state of each state
	coarse    coarseProblem
}

// A row says where the arcs of a state lie: those to earlier states of its run from start, those
// to other runs from outside, and those to later states of its run from later until end.
type row struct{ start, outside, later, end int32 }

// An arc holds its share of the conductance of its state. A share cannot overflow, and its
// rounding only perturbs the preconditioner, so it is kept short to halve the traffic.
type arc struct {
	share float32
	to    int32
}

func newLevel(g graph) *level {
	n := g.len()
	l := &level{
		graph: g, degree: g.degrees(),
		rows: budget.Make[row](n), arcs: budget.Make[arc](len(g.to)),
		guess: budget.Make[float64](n),
	}
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			r := row{g.start[i], g.start[i], g.start[i+1], g.start[i+1]}
			scale := 1 / l.degree[i]
			for e := r.start; e < r.end; e++ {
				if j := g.to[e]; lo <= j && j < i {
					l.arcs[r.outside] = arc{float32(scale * g.conductance[e]), j}
					r.outside++
				}
			}
			// The nearest state comes last, as its value is the one that a sweep waits for.
			for e := r.end - 1; e >= r.start; e-- {
				if j := g.to[e]; i < j && j < hi {
					r.later--
					l.arcs[r.later] = arc{float32(scale * g.conductance[e]), j}
				}
			}
			for e, at := r.start, r.outside; at < r.later; e++ {
				if j := g.to[e]; j < lo || j >= hi {
					l.arcs[at] = arc{float32(scale * g.conductance[e]), j}
					at++
				}
			}
			l.rows[i] = r
		}
	})
	return l
}

// runs calls f for each run of states, in parallel.
func (l *level) runs(f func(lo, hi int32)) {
	n := len(l.rows)
	par.For((n+runLength-1)/runLength, func(k int) { f(int32(k*runLength), int32(min((k+1)*runLength, n))) })
}

// inflow adds to sum the values of x at the ends of some arcs, weighted by their shares.
func inflow(sum float64, arcs []arc, x []float64) float64 {
	for _, a := range arcs {
		sum += float64(a.share) * x[a.to]
	}
	return sum
}

// rise is like inflow for the differences of x from a value.
func rise(sum float64, arcs []arc, x []float64, from float64) float64 {
	for _, a := range arcs {
		sum += float64(a.share) * (x[a.to] - from)
	}
	return sum
}

// multiply writes the rows [lo, hi) of Kx to dst.
func (g graph) multiply(dst, x []float64, lo, hi int) {
	for i := lo; i < hi; i++ {
		here, sum := x[i], 0.0
		to := g.to[g.start[i]:g.start[i+1]]
		for e, c := range g.conductance[g.start[i]:][:len(to)] {
			sum += c * (here - x[to[e]])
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
			guess[i] = inflow(b[i]/l.degree[i], arcs[r.start:r.outside], guess)
		}
	})
	l.runs(func(lo, hi int32) {
		for i := lo; i < hi; i++ {
			r := &l.rows[i]
			residual[i] = l.degree[i] * inflow(0, arcs[r.outside:r.end], guess)
		}
	})
}

// postsmooth adds the coarse correction, and sweeps backwards into x. It works on differences, since the
// rounded shares do not sum to 1, and would roughen a correction that is all but constant in a deep well.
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
			here := guess[i]
			x[i] = here + rise(rise(b[i]/l.degree[i], arcs[r.start:r.later], guess, here), arcs[r.later:r.end], x, here)
		}
	})
}
