package elim

import (
	"context"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// Wide is like [Plan.Narrow], but nothing underflows. It is slower, and needs twice the memory.
func (p *Plan) Wide(ctx context.Context, logKill func(state int32) float64) (*Factor[wide.Float], error) {
	return factor[wide.Float](ctx, p, &wideMath{Plan: p, logKill: logKill, weight: p.wideWeights()})
}

// WideShifted is like [Plan.Shifted] with a sign of 1, but nothing underflows.
func (p *Plan) WideShifted(ctx context.Context, diagonal []float64) (*Factor[wide.Float], error) {
	return factor[wide.Float](ctx, p, &wideMath{Plan: p, diagonal: diagonal, weight: p.wideWeights()})
}

func (p *Plan) wideWeights() []wide.Float {
	weight := make([]wide.Float, len(p.order))
	par.Blocks(len(weight), func(lo, hi int) {
		for at := lo; at < hi; at++ {
			weight[at] = wide.Exp(p.net.LogMass[p.order[at]] / 2)
		}
	})
	return weight
}

// wideMath is the arithmetic of wide.Float. Sums are normalised only when they are used.
// It has either logKill or diagonal.
type wideMath struct {
	*Plan
	logKill  func(state int32) float64
	weight   []wide.Float // by position
	diagonal []float64    // by state
}

func (*wideMath) Speed() float64 { return 5e8 }

func (*wideMath) Allocate(n int) []wide.Float { return budget.Make[wide.Float](n) }

func (w *wideMath) Load(d *dense[wide.Float]) {
	g := w.net
	gatherWeights(d, w.weight, wide.From(1))
	for j, state := range w.order[d.first:d.end] {
		column := d.below(0, j)
		for e := g.Start[state]; e < g.Start[state+1]; e++ {
			if at := w.position[g.To[e]]; at > d.first+int32(j) {
				// The ratio of the weights is exact where a difference of large logarithms is not.
				i := d.row(at)
				light, heavy := d.weight[i], d.weight[j]
				if heavy.Less(light) {
					light, heavy = heavy, light
				}
				column[i] = wide.Exp(g.LogSpeed(e)).Mul(light.Div(heavy))
			}
		}
		if w.diagonal != nil {
			column[j] = wide.From(-w.diagonal[state])
		} else {
			column[d.rows-1] = wide.Exp(w.logKill(state)).Mul(d.weight[j])
		}
	}
}

func (*wideMath) Scatter(dst []wide.Float, rows []int32, src []wide.Float) {
	for i, row := range rows {
		dst[row].Accumulate(src[i])
	}
}

func (w *wideMath) Eliminate(ctx context.Context, d *dense[wide.Float]) error {
	// A block of columns is eliminated within itself, and then applied to each later column in one pass.
	const block, parallelRows = 16, 256
	apply := func(lo, hi, j int) { // the eliminated columns [lo, hi), to column j
		for p := lo; p < hi; p++ {
			wide.Axpy(d.a[p*d.ld+j].TimesSign(d.a[p*d.ld+p]), d.below(j, p), d.below(j, j))
		}
	}
	each := serially
	if d.rows > parallelRows {
		each = par.For
	}
	for lo := 0; lo < d.pivots() && ctx.Err() == nil; lo += block {
		hi := min(lo+block, d.pivots())
		for j := lo; j < hi; j++ {
			apply(lo, j, j)
			column := d.below(j+1, j)
			for i, v := range column {
				column[i] = v.Normal()
			}
			pivot := d.a[j*d.ld+j].Normal().Neg()
			if w.diagonal == nil {
				pivot = wide.Dot(column, d.weight[j+1:]).Div(d.weight[j])
			}
			if pivot.IsZero() {
				return ErrSingular
			}
			scale := wide.From(1).Div(pivot.Abs().Sqrt())
			for i, v := range column {
				column[i] = v.Mul(scale)
			}
			d.a[j*d.ld+j] = scale.TimesSign(pivot)
		}
		each(d.rows-1-hi, func(i int) { apply(lo, hi, hi+i) })
	}
	return nil
}

func (*wideMath) Lanes() int { return 1 }

func (*wideMath) Add(dst, src []wide.Float) { dst[0].Accumulate(src[0]) }

func (*wideMath) Forward(p *vec.Panel, columns, x []wide.Float, _ int) {
	rows := p.Rows()
	for j, row := range rows[:p.Pivots()] {
		x[row] = x[row].Normal().Mul(columns[0])
		wide.ScatterAxpy(x[row], columns[1:], x, rows[j+1:])
		columns = columns[len(rows)-j:]
	}
}

func (*wideMath) Backward(p *vec.Panel, columns, x []wide.Float, _ int) {
	rows, at := p.Rows(), p.Entries()
	for j := p.Pivots() - 1; j >= 0; j-- {
		at -= len(rows) - j
		diagonal := columns[at]
		x[rows[j]] = wide.GatherDot(x[rows[j]], wide.From(1).TimesSign(diagonal), columns[at+1:], x, rows[j+1:]).Mul(diagonal)
	}
}
