package directed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// errRange says that float64 may have lost something to underflow or overflow.
var errRange = errors.New("out of the range of float64")

// panel is the number of pivots whose updates are made in one product of matrices.
const panel = 24

// A factor is the LU factorisation of A on the states that are not stopped. Eliminating a state leaves
// the chain watched on the later ones. For each pivot in turn, the factor has that chain's rates into it
// from the later rows of its front, and the probabilities of its jumps to them.
type factor[T number] struct {
	*Green
	math        arithmetic[T]
	rates, jump []T
	pivot       []T // the rate at which it leaves
}

// A frontal is the dense matrix of the rates among the rows of a front. A last column holds the rates into
// the stopped states. The diagonal is never read: a pivot is the sum of its row, which subtracts nothing.
type frontal[T number] struct {
	a        []T
	size, ld int
	columns  []T // those of a panel, as rows
}

func frontSize(f *elim.Front) (pivots, size int) {
	return int(f.End - f.First), int(f.End-f.First) + len(f.Boundary)
}

func newFactor[T number](ctx context.Context, g *Green, math arithmetic[T]) (*factor[T], error) {
	entries, largest, work := 0, 0, 0.0
	for i := range g.fronts {
		pivots, size := frontSize(&g.fronts[i])
		entries, largest = entries+pivots*(2*size-pivots-1)/2, max(largest, size)
		work += float64(pivots) * float64(size) * float64(size)
	}
	// Beside the factor there are the largest front and the updates that await their parents.
	bytes := float64(unsafe.Sizeof(*new(T))) * (2*float64(entries) + 3*float64(largest)*float64(largest))
	if err := budget.Check(fmt.Sprintf("eliminating %d states", len(g.order)), bytes); err != nil {
		return nil, fmt.Errorf("metro: %w", err)
	}
	f := &factor[T]{g, math, budget.Make[T](entries)[:0], budget.Make[T](entries)[:0], make([]T, len(g.order))}
	d := &frontal[T]{a: budget.Make[T](largest * (largest + 1 + padding)), columns: make([]T, panel*(largest+1+padding))}
	row := make([]int32, len(g.order))         // of each position, in the current front
	updates := make([]T, 0, 2*largest*largest) // a stack, since a front follows the subtrees of its children
	done, reported := 0.0, 0.0
	for i := range g.fronts {
		front := &g.fronts[i]
		pivots, size := frontSize(front)
		d.size, d.ld = size, size+1+padding
		clear(d.a[:size*d.ld])
		f.load(d, front, row)
		for _, child := range slices.Backward(front.Children) {
			rows := g.fronts[child].InParent
			from := len(updates) - len(rows)*(len(rows)-1)
			for k, r := range rows[:len(rows)-1] {
				math.Scatter(updates[from+k*len(rows):], d.a[int(r)*d.ld:], rows)
			}
			updates = updates[:from]
		}
		for lo := 0; lo < pivots; lo += panel {
			hi := min(lo+panel, pivots)
			if !f.eliminate(d, f.pivot[front.First:], lo, hi) {
				return nil, errRange
			}
			if done += float64(hi-lo) * float64(size) * float64(size); done > reported+1e6 {
				if reported = done; progress.Report(ctx, "eliminating", done/work) != nil {
					return nil, ctx.Err()
				}
			}
		}
		for r := pivots; r < size; r++ {
			updates = append(updates, d.a[r*d.ld+pivots:r*d.ld+size+1]...)
		}
	}
	return f, ctx.Err()
}

// load writes the arcs whose earlier end is a pivot of the front. A stopped state is cut off, with a pivot of 1.
func (f *factor[T]) load(d *frontal[T], front *elim.Front, row []int32) {
	for at := front.First; at < front.End; at++ {
		row[at] = at - front.First
	}
	for k, at := range front.Boundary {
		row[at] = front.End - front.First + int32(k)
	}
	for k, i := range f.order[front.First:front.End] {
		if f.stopped[i] {
			d.a[k*d.ld+d.size] = f.math.From(wide.From(1))
			continue
		}
		var killing wide.Float
		if f.killing != nil {
			killing = f.killing[i]
		}
		to, rate := f.chain.out.row(i)
		for e, j := range to {
			if at := f.position[j]; f.stopped[j] {
				killing = killing.Add(rate[e])
			} else if at >= front.First {
				d.a[k*d.ld+int(row[at])] = f.math.From(rate[e])
			}
		}
		d.a[k*d.ld+d.size] = f.math.From(killing)
		from, rate := f.chain.in.row(i)
		for e, j := range from {
			if at := f.position[j]; at >= front.End && !f.stopped[j] {
				d.a[int(row[at])*d.ld+k] = f.math.From(rate[e])
			}
		}
	}
}

// eliminate takes the pivots from lo up to hi, and reports whether their numbers were safe.
func (f *factor[T]) eliminate(d *frontal[T], pivot []T, lo, hi int) bool {
	m, a, ld, size := f.math, d.a, d.ld, d.size
	for i := lo; i < size; i++ {
		for p, v := range a[i*ld+lo : i*ld+hi] {
			d.columns[p*ld+i] = v
		}
	}
	// The row and the column of a pivot take the updates of the panel's earlier ones only when its turn comes.
	for k := lo; k < hi; k++ {
		row, column := a[k*ld+k+1:k*ld+size+1], d.columns[(k-lo)*ld:][k+1:size]
		for p := lo; p < k; p++ {
			earlier := d.columns[(p-lo)*ld:]
			m.Axpy(earlier[k], a[p*ld+k+1:p*ld+size+1], row)
			m.Axpy(a[p*ld+k], earlier[k+1:size], column)
		}
		m.Tidy(column)
		pivot[k] = m.Normalise(row)
		if !m.Safe(row) || !m.Safe(column) || !m.Safe(pivot[k:k+1]) {
			return false
		}
		f.rates, f.jump = append(f.rates, column...), append(f.jump, row[:len(column)]...)
	}
	if hi < size {
		m.Update(a[hi*ld+hi:], d.columns[hi:], a[lo*ld+hi:], size-hi, size+1-hi, hi-lo, ld)
	}
	return true
}

// solve returns A⁻¹b, or bA⁻¹ if left is set. It is 0 at the stopped states.
func (f *factor[T]) solve(b []wide.Float, left bool) ([]wide.Float, error) {
	m, x := f.math, make([]T, len(b))
	for at, i := range f.order {
		if !f.stopped[i] {
			x[at] = m.From(b[i])
		}
	}
	forward, backward := f.rates, f.jump
	if left {
		forward, backward = backward, forward
	}
	var local []T // x on the rows of a front
	gather := func(front *elim.Front) {
		local = append(local[:0], x[front.First:front.End]...)
		for _, at := range front.Boundary {
			local = append(local, x[at])
		}
	}
	for i := range f.fronts {
		front := &f.fronts[i]
		pivots, size := frontSize(front)
		gather(front)
		for k := range pivots {
			if !left {
				local[k] = m.Div(local[k], f.pivot[int(front.First)+k])
			}
			m.Axpy(local[k], forward[:size-k-1], local[k+1:])
			forward = forward[size-k-1:]
		}
		m.Tidy(local)
		copy(x[front.First:front.End], local)
		for k, at := range front.Boundary {
			x[at] = local[pivots+k]
		}
	}
	if !m.Safe(x) {
		return nil, errRange
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		front := &f.fronts[i]
		pivots, size := frontSize(front)
		gather(front)
		for k := pivots - 1; k >= 0; k-- {
			from := len(backward) - (size - k - 1)
			if local[k] = m.Add(local[k], m.Dot(backward[from:], local[k+1:])); left {
				local[k] = m.Div(local[k], f.pivot[int(front.First)+k])
			}
			backward = backward[:from]
		}
		copy(x[front.First:front.End], local)
	}
	if !m.Safe(x) {
		return nil, errRange
	}
	result := make([]wide.Float, len(b))
	for at, i := range f.order {
		result[i] = m.Wide(x[at])
	}
	return result, nil
}
