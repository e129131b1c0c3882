package elim

import (
	"context"
	"math"
	"sync/atomic"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// Narrow factors A + K in float64, without subtraction. logKill gives the logarithm of the
// killing rate of a state, and is called concurrently. Package linsolve knows when it is safe.
func (p *Plan) Narrow(ctx context.Context, logKill func(state int32) float64) (*Factor[float64], error) {
	n := &narrowMath{Plan: p, sign: 1, logKill: logKill, weight: budget.Make[float64](len(p.order))}
	if len(p.net.LogSpeeds) == 1 {
		n.speed = math.Exp(p.net.LogSpeeds[0])
	}
	par.Blocks(len(p.order), func(lo, hi int) {
		for at := lo; at < hi; at++ {
			n.weight[at] = p.net.Root[p.order[at]]
		}
	})
	return factor[float64](ctx, p, n)
}

// Shifted factors the matrix that has the given diagonal and is sign·A elsewhere, and counts its
// negative eigenvalues. It subtracts, and does not pivot, so its solutions must be checked.
func (p *Plan) Shifted(ctx context.Context, sign float64, diagonal []float64) (f *Factor[float64], negative int, err error) {
	n := &narrowMath{Plan: p, sign: sign, diagonal: diagonal}
	f, err = factor[float64](ctx, p, n)
	return f, int(n.negative.Load()), err
}

// narrowMath is the arithmetic of float64. It has either logKill and weight, or diagonal.
type narrowMath struct {
	*Plan
	sign     float64
	logKill  func(state int32) float64
	weight   []float64 // by position
	speed    float64   // of every arc, or 0; it saves an exponential for each
	diagonal []float64 // by state
	negative atomic.Int64
}

func (n *narrowMath) Allocate(size int) []float64 { return n.Scratch.Floats(size) }

func (*narrowMath) Speed() float64 { return 1e10 }

func (n *narrowMath) Load(d *dense[float64]) {
	g := n.net
	if n.diagonal == nil {
		gatherWeights(d, n.weight, 1)
	}
	for j, state := range n.order[d.first:d.end] {
		column := d.below(0, j)
		for e := g.Start[state]; e < g.Start[state+1]; e++ {
			at := n.position[g.To[e]]
			if at < d.first+int32(j) {
				continue
			}
			if i := d.row(at); n.speed != 0 {
				column[i] = n.speed * (min(d.weight[i], d.weight[j]) / max(d.weight[i], d.weight[j]))
			} else {
				column[i] = n.sign * math.Exp(g.LogCoupling(state, e))
			}
		}
		if n.diagonal != nil {
			column[j] = -n.diagonal[state]
		} else if kill := n.logKill(state); !math.IsInf(kill, -1) {
			column[d.rows-1] = math.Exp(kill + g.LogMass[state]/2)
		}
	}
}

// gatherWeights sets d.weight from the weights by position. The ground has a mass of 1.
func gatherWeights[T Number](d *dense[T], weight []T, one T) {
	k := copy(d.weight, weight[d.first:d.end])
	for i, at := range d.boundary {
		d.weight[k+i] = weight[at]
	}
	d.weight[d.rows-1] = one
}

func (*narrowMath) Scatter(dst []float64, rows []int32, src []float64) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] += src[i]
	}
}

func (n *narrowMath) Eliminate(ctx context.Context, d *dense[float64]) error {
	if err := n.panel(ctx, d, 0, d.pivots()); err != nil {
		return err
	}
	n.update(ctx, d, 0, d.pivots(), d.rows-1)
	return nil
}

// panel eliminates the columns [lo, hi) among themselves. Halving it puts nearly all the work
// into products, yet each column is complete, down to the ground, when its pivot is summed.
func (n *narrowMath) panel(ctx context.Context, d *dense[float64], lo, hi int) error {
	if hi-lo > 32 && ctx.Err() != nil { // a narrower panel is too quick to be worth the check
		return ctx.Err()
	}
	if hi-lo > vec.TileCols {
		mid := lo + (hi-lo+vec.TileCols)/(2*vec.TileCols)*vec.TileCols // half, in whole tiles
		if err := n.panel(ctx, d, lo, mid); err != nil {
			return err
		}
		n.update(ctx, d, lo, mid, hi)
		return n.panel(ctx, d, mid, hi)
	}
	for j := lo; j < hi; j++ {
		column := d.below(j+1, j)
		diagonal := &d.a[j*d.ld+j]
		pivot := -*diagonal
		if n.diagonal == nil {
			// The rate from j to i is their coupling times √(m(i)/m(j)).
			pivot = vec.Dot(column, d.weight[j+1:]) / d.weight[j]
		}
		scale := 1 / math.Sqrt(math.Abs(pivot))
		if !(scale <= math.MaxFloat64) {
			return ErrSingular
		}
		for i := range column {
			column[i] *= scale
		}
		sign := 1.0
		if pivot < 0 {
			sign = -1
			n.negative.Add(1)
		}
		*diagonal = sign * scale
		for i := range hi - j - 1 {
			vec.Axpy(sign*column[i], column[i:], d.below(j+1+i, j+1+i))
		}
	}
	return nil
}

// update applies the eliminated columns [lo, mid) to the columns [mid, hi).
func (n *narrowMath) update(ctx context.Context, d *dense[float64], lo, mid, hi int) {
	addProducts(ctx, d, lo, mid, hi)
	if n.diagonal == nil {
		return
	}
	for p := lo; p < mid; p++ {
		if d.a[p*d.ld+p] < 0 { // its product was added, and should have been subtracted
			for j := mid; j < hi; j++ {
				vec.Axpy(-2*d.a[p*d.ld+j], d.below(j, p), d.below(j, j))
			}
		}
	}
}

func (*narrowMath) Lanes() int { return vec.Lanes }

func (*narrowMath) Add(dst, src []float64) {
	for i, v := range src {
		dst[i] += v
	}
}

func (*narrowMath) Forward(p *vec.Panel, columns, x []float64, lanes int) {
	p.Forward(columns, x, lanes)
}

func (*narrowMath) Backward(p *vec.Panel, columns, x []float64, lanes int) {
	p.Backward(columns, x, lanes)
}
