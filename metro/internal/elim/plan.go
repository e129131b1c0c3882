package elim

import (
	"context"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// A front eliminates one separator. Its rows are its pivots, then its boundary, then the ground.
// States are named by their positions in the order of elimination.
type front struct {
	first, end int32     // the pivots
	children   [2]*front // both nil in a leaf
	boundary   []int32   // the later states that the subtree is coupled to, ascending
	inParent   []int32   // the parent's row for each boundary state, and for the ground
	id         int       // the index in Plan.fronts
	slot       int32     // at the top of a task, where its copy of the boundary starts in the work vector of a solve
}

func (f *front) pivots() int { return int(f.end - f.first) }

// size counts the rows other than the ground.
func (f *front) size() int { return f.pivots() + len(f.boundary) }

// work counts the multiplications of the elimination, roughly.
func (f *front) work() float64 {
	m, b := float64(f.size()), float64(len(f.boundary))
	return (m*m*m - b*b*b) / 6
}

// row returns the row of a state that is in the front.
func (f *front) row(position int32) int {
	if position < f.end {
		return int(position - f.first)
	}
	i, _ := slices.BinarySearch(f.boundary, position)
	return f.pivots() + i
}

// subtrees returns the children that there are: two, or none.
func (f *front) subtrees() []*front {
	if f.children[0] == nil {
		return nil
	}
	return f.children[:]
}

// A task is a subtree, or a single front above the subtrees, with children before parents.
type task []*front

func (t task) top() *front { return t[len(t)-1] }

// A panel is what a solve needs of a front: where its rows lie in the work vector, and where its columns
// start in a factor. Panels and their rows are stored in the order in which a solve reads them.
type panel struct {
	vec.Panel
	at int
}

// panelsOf returns the panels of the fronts of a task.
func (s *structure) panelsOf(t task) []panel { return s.panels[t[0].id : t.top().id+1] }

// placeRows sets the rows of a task's panels. A state of the task lies at its position, and a later one in a slot.
func (s *structure) placeRows(t task) {
	size := 0
	for _, f := range t {
		size += f.size()
	}
	all := make([]int32, size)
	var place func(f *front, parent []int32)
	place = func(f *front, parent []int32) {
		rows := all[len(all)-f.size():]
		all = all[:len(all)-f.size()]
		for i := range f.pivots() {
			rows[i] = f.first + int32(i)
		}
		for i := range f.boundary {
			if f == t.top() {
				rows[f.pivots()+i] = f.slot + int32(i)
			} else {
				rows[f.pivots()+i] = parent[f.inParent[i]]
			}
		}
		s.panels[f.id].Panel = vec.NewPanel(rows, f.pivots())
		if len(t) > 1 {
			for _, child := range slices.Backward(f.subtrees()) {
				place(child, rows)
			}
		}
	}
	place(t.top(), nil)
}

// A Plan is a network with the structure of its elimination.
type Plan struct {
	net *network.Network
	*structure
	// Scratch, if not nil, holds the factors in float64, which must not be used after its release.
	Scratch *budget.Scratch
}

// A structure depends only on the graph, and never changes once made.
type structure struct {
	order    []int32  // the state at each position
	position []int32  // of each state
	fronts   []*front // children before parents
	panels   []panel  // of each front
	stages   [][]task // a task needs only those of earlier stages
	entries  int      // in a factor
	slots    int      // the rows of the work vector of a solve: the positions, and then the boundary of each task
	largest  int      // the size of the largest front
	work     float64
}

// Analyse plans the elimination of a network. That is quick if its graph has lately been analysed.
func Analyse(ctx context.Context, g *network.Network) (*Plan, error) {
	const stage = "ordering the states"
	if err := progress.Report(ctx, stage, 0); err != nil {
		return nil, err
	}
	if s := recent.find(g.Graph()); s != nil {
		return &Plan{net: g, structure: s}, progress.Report(ctx, stage, 1)
	}
	order, root := dissect(ctx, g)
	if err := progress.Report(ctx, stage, 0.6); err != nil {
		return nil, err
	}
	p := &Plan{net: g, structure: &structure{order: order, position: make([]int32, len(order)), slots: len(order)}}
	for i, state := range order {
		p.position[state] = int32(i)
	}
	// Some 64 subtrees balance the load, unless they would be too small to repay waking a thread.
	p.schedule(root, 0, max(len(order)/64, 4096))
	for _, tasks := range p.stages {
		par.With(len(tasks), func() *linker { return &linker{Plan: p} }, func(l *linker, i int, _ bool) {
			if ctx.Err() == nil {
				for _, f := range tasks[i] {
					l.link(f)
				}
			}
		})
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tasks := slices.Concat(p.stages...)
	for _, t := range tasks {
		t.top().slot = int32(p.slots)
		p.slots += len(t.top().boundary)
	}
	p.panels = make([]panel, len(p.fronts))
	par.For(len(tasks), func(i int) { p.placeRows(tasks[i]) })
	for _, f := range p.fronts {
		p.panels[f.id].at = p.entries
		p.entries += p.panels[f.id].Entries()
		p.largest = max(p.largest, f.size())
		p.work += f.work()
	}
	recent.add(g.Graph(), p.structure)
	return p, progress.Report(ctx, stage, 1)
}

// Network returns the network that was analysed.
func (p *Plan) Network() *network.Network { return p.net }

// Work returns about how many multiplications a factorisation takes.
func (p *Plan) Work() float64 { return p.work }

// schedule lists the subtree of f, whose states start at position lo, and returns the stage of f.
// A subtree of at most grain states is one task.
func (p *Plan) schedule(f *front, lo int32, grain int) (stage int) {
	from := len(p.fronts)
	if int(f.end-lo) > grain {
		for _, child := range f.subtrees() {
			stage = max(stage, p.schedule(child, lo, grain)+1)
			lo = child.end
		}
		from = len(p.fronts)
		p.add(f)
	} else {
		p.addSubtree(f)
	}
	if stage == len(p.stages) {
		p.stages = append(p.stages, nil)
	}
	p.stages[stage] = append(p.stages[stage], slices.Clone(p.fronts[from:]))
	return stage
}

func (p *Plan) add(f *front) {
	f.id = len(p.fronts)
	p.fronts = append(p.fronts, f)
}

func (p *Plan) addSubtree(f *front) {
	for _, child := range f.subtrees() {
		p.addSubtree(child)
	}
	p.add(f)
}

// A linker finds the boundaries of fronts: the symbolic factorisation.
type linker struct {
	*Plan
	direct, inherited, all []int32 // scratch: the neighbours of the pivots, the children's boundaries, and both
	arena                  []int32 // what is left of the latest block of alloc
}

// alloc cuts small lists from large blocks, as there are two lists for each front.
func (l *linker) alloc(n int) []int32 {
	if len(l.arena) < n {
		l.arena = make([]int32, max(n, min(len(l.order), 1<<14)))
	}
	s := l.arena[:n:n]
	l.arena = l.arena[n:]
	return s
}

// link sets the boundary of f, and tells its children where theirs lie in it.
func (l *linker) link(f *front) {
	l.direct, l.inherited = l.direct[:0], l.inherited[:0]
	for _, state := range l.order[f.first:f.end] {
		for _, j := range l.net.Neighbours(state) {
			if at := l.position[j]; at >= f.end {
				l.direct = append(l.direct, at)
			}
		}
	}
	slices.Sort(l.direct)
	if children := f.subtrees(); children != nil {
		l.inherited = union(l.inherited, children[0].boundary, children[1].boundary, f.end)
	}
	l.all = union(l.all[:0], l.inherited, l.direct, f.end)
	f.boundary = l.alloc(len(l.all))
	copy(f.boundary, l.all)

	for _, child := range f.subtrees() {
		child.inParent = l.alloc(len(child.boundary) + 1)
		next := 0
		for i, at := range child.boundary {
			if at < f.end {
				child.inParent[i] = at - f.first
				continue
			}
			for f.boundary[next] != at {
				next++
			}
			child.inParent[i] = int32(f.pivots() + next)
		}
		child.inParent[len(child.boundary)] = int32(f.size())
	}
}

// union appends the distinct elements of two ascending lists that are at least from.
func union(dst, a, b []int32, from int32) []int32 {
	for len(a) > 0 || len(b) > 0 {
		var next int32
		if len(b) == 0 || len(a) > 0 && a[0] <= b[0] {
			next, a = a[0], a[1:]
		} else {
			next, b = b[0], b[1:]
		}
		if next >= from {
			dst = append(dst, next)
			from = next + 1
		}
	}
	return dst
}
