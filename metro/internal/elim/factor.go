package elim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
	"metrolab/metro/memlimit"
)

// ErrSingular reports a pivot of zero: some state cannot reach any killing.
var ErrSingular = errors.New("the elimination met a pivot of zero")

// A Number is an entry of a factor.
type Number interface{ float64 | wide.Float }

// A dense is the matrix of a front, by columns. Only its lower triangle has meaning: the
// couplings between its rows, which are the negatives of the entries of the matrix.
type dense[T Number] struct {
	*front
	a      []T
	rows   int // with the ground
	ld     int // the distance between columns: rows, and zeros that a tile may run into
	weight []T // √mass for each row
	pack   []T // scratch for products
}

// below returns column j from row i down.
func (d *dense[T]) below(i, j int) []T { return d.a[j*d.ld+i : j*d.ld+d.rows] }

// arithmetic is the part of the elimination that depends on the kind of number.
type arithmetic[T Number] interface {
	// Allocate returns n elements with any contents.
	Allocate(n int) []T
	// Speed returns about how many multiplications one core does in a second.
	Speed() float64
	// Load writes the entries that the network gives the pivots' columns, and the weights.
	Load(d *dense[T])
	// Scatter adds src[i] to dst[rows[i]].
	Scatter(dst []T, rows []int32, src []T)
	// Eliminate turns the pivots' columns into those of the factor, and updates the others.
	// It leaves on the diagonal the reciprocal of the root of the pivot, with the pivot's sign.
	Eliminate(ctx context.Context, d *dense[T]) error
	// Lanes returns how many vectors a substitution can take at once: 1 or [vec.Lanes].
	Lanes() int
	// Add adds src to dst.
	Add(dst, src []T)
	// Forward and Backward substitute through the columns of one front.
	Forward(p *vec.Panel, columns, x []T, lanes int)
	Backward(p *vec.Panel, columns, x []T, lanes int)
}

// A Factor is a factored matrix. It does one solve at a time.
type Factor[T Number] struct {
	plan    *Plan
	math    arithmetic[T]
	columns []T
	x       []T // the work vector of a solve
}

// A worker holds the scratch of one goroutine.
type worker[T Number] struct {
	dense[T]
	stack []T // the updates of the fronts of a task that await their parents
}

// workers keeps scratch from one stage to the next.
type workers[T Number] struct {
	mu   sync.Mutex
	all  []*worker[T]
	busy int
}

func (p *workers[T]) take() *worker[T] {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy++; p.busy > len(p.all) {
		p.all = append(p.all, new(worker[T]))
	}
	return p.all[p.busy-1]
}

// bytes estimates the peak of memory for numbers of a given size. Beside the factor, a few of the
// largest fronts and their updates are alive at once. The network, the plan and the caller's vectors
// get a round allowance.
func (p *Plan) bytes(size uintptr, lanes int) float64 {
	const bytesPerState = 400
	numbers := float64(p.entries+p.slots*lanes) + 4*float64(p.largest)*float64(p.largest)
	return numbers*float64(size) + bytesPerState*float64(len(p.order))
}

// Fits reports whether a factor in float64 takes at most half the memory limit. What is free at
// the moment does not count, so that a choice of method does not depend on what else the process holds.
func (p *Plan) Fits() bool { return 2*p.bytes(8, vec.Lanes) <= memlimit.Limit() }

// factor eliminates the fronts, stage by stage, with the tasks of a stage in parallel.
func factor[T Number](ctx context.Context, p *Plan, math arithmetic[T]) (*Factor[T], error) {
	// Above these sizes, a collection costs little beside the work, and lowers the peak of memory.
	const collectBytes, collectRows = 250e6, 2000
	bytes := p.bytes(unsafe.Sizeof(*new(T)), math.Lanes())
	if err := budget.Check(fmt.Sprintf("eliminating %d states", len(p.order)), bytes); err != nil {
		return nil, err
	}
	stage := progress.Lasting("eliminating", p.work/(math.Speed()*float64(runtime.GOMAXPROCS(0))))
	if err := progress.Report(ctx, stage, 0); err != nil {
		return nil, err
	}
	if bytes > collectBytes {
		runtime.GC() // or else an earlier factor could stay until the heap has doubled
	}
	f := &Factor[T]{plan: p, math: math, columns: math.Allocate(p.entries)}
	updates := make([][]T, len(p.fronts))
	work, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var pool workers[T]
	var done atomic.Int64 // entries
	for _, tasks := range p.stages {
		pool.busy, pool.all = 0, slices.Delete(pool.all, min(len(tasks), len(pool.all)), len(pool.all))
		if tasks[0].top().size() > collectRows {
			runtime.GC() // spent updates and outgrown fronts are now as large as the factor
		}
		par.With(len(tasks), pool.take, func(w *worker[T], i int, caller bool) {
			entries := 0
			for j, front := range tasks[i] {
				if work.Err() != nil {
					return
				}
				f.assemble(w, front, updates, len(tasks[i]) > 1)
				if err := math.Eliminate(work, &w.dense); err != nil {
					stop(err)
					return
				}
				updates[front.id] = f.store(w, j < len(tasks[i])-1)
				entries += p.panels[front.id].Entries()
			}
			if total := done.Add(int64(entries)); caller {
				_ = progress.Report(ctx, stage, float64(total)/float64(p.entries)) // work sees the error
			}
		})
		if err := cmp.Or(ctx.Err(), context.Cause(work)); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// assemble builds a front from the network and the updates of its children, which are on the
// worker's stack if they belong to the same task.
func (f *Factor[T]) assemble(w *worker[T], front *front, updates [][]T, stacked bool) {
	d := &w.dense
	d.front, d.rows = front, front.size()+1
	// A tile may start at any row, so a column is padded by TileRows - 1, and up to a whole tile.
	d.ld = (d.rows + 2*vec.TileRows - 2) / vec.TileRows * vec.TileRows
	d.a, d.weight = resize(d.a, d.ld*d.rows), resize(d.weight, d.rows)
	if d.rows < 64 {
		clear(d.a)
	} else { // only the lower triangle, and what a tile on the diagonal reaches above it
		for j := range d.rows {
			clear(d.a[j*d.ld+max(j-vec.TileRows, 0) : (j+1)*d.ld])
		}
	}
	f.math.Load(d)
	for _, child := range front.subtrees() {
		update := updates[child.id]
		updates[child.id] = nil
		if stacked {
			w.stack = w.stack[:len(w.stack)-len(update)]
		}
		for j, column := range child.inParent[:len(child.boundary)] {
			rows := child.inParent[j:]
			f.math.Scatter(d.below(0, int(column)), rows, update)
			update = update[len(rows):]
		}
	}
}

// store copies the pivots' columns to the factor, and returns the other columns, packed: the update
// for the parent. It goes on the worker's stack if the parent belongs to the same task.
func (f *Factor[T]) store(w *worker[T], stacked bool) []T {
	d := &w.dense
	columns := f.columns[f.plan.panels[d.id].at:]
	for j := range d.pivots() {
		column := d.below(j, j)
		columns = columns[copy(columns, column[:len(column)-1]):]
	}
	update := w.stack
	if b := len(d.boundary); !stacked {
		update = budget.Make[T](b * (b + 3) / 2)[:0]
	}
	from := len(update)
	if size := from + len(d.boundary)*(len(d.boundary)+3)/2; size > cap(update) {
		update = append(make([]T, 0, 2*size), update...) // append alone would grow it a quarter at a time
	}
	for j := d.pivots(); j < d.rows-1; j++ {
		update = append(update, d.below(j, j)...)
	}
	if stacked {
		w.stack = update
	}
	return update[from:]
}

// resize returns n elements of scratch with any contents.
func resize[T Number](s []T, n int) []T {
	if cap(s) < n {
		// A small one doubles, or else the many steps of its growth would cost as much as its use.
		const small = 1 << 17
		return budget.Make[T](n + max(n/4, min(n, small)))[:n]
	}
	return s[:n]
}
