package spectrum

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/vec"
)

// A Match carries branches to another frame, and says how far that can be trusted.
//
// The overlap of a branch is the squared norm of the projection of its old eigenvector on its new
// eigenspace. Above 1/2, no other eigenspace can have as much.
type Match struct {
	// Branches are those in the new frame, each with the eigenvector nearest to its old one, and so with
	// its sign. They are nil if the frame has too few eigenvalues.
	*Branches
	// Overlaps has the overlap of each branch, and Overlap is the least of them.
	Overlaps []float64
	Overlap  float64
	// Outside is the greatest share of an old eigenvector that lies outside the new frame.
	Outside float64
	// Crossed reports that a branch has changed places with another eigenvalue, followed or not.
	Crossed bool
	// Avoidance is about the greatest relative distance by which such a pair may in truth have missed
	// each other. Where they do cross it is 0 by symmetry, or falls to 0 with the step.
	Avoidance float64
}

var errRotation = fmt.Errorf("metro: aligning the eigenspaces of two chains: %w", eigen.ErrNotConverged)

// Match gives the branches the eigenvalues of another frame for which the sum of their overlaps is greatest.
// It fails if the states of the two chains cannot be compared.
func (b *Branches) Match(ctx context.Context, to *Frame) (*Match, error) {
	products, err := innerProducts(ctx, b.Frame, to)
	if err != nil {
		return nil, err
	}
	if len(to.Values) <= b.k {
		return &Match{Outside: 1}, nil
	}
	// The old eigenvectors in the basis of the old frame, and their images in that of the new.
	image := func(coef []float64) []float64 { return combine(products, coef) }
	old := make([][]float64, len(b.list))
	for j, br := range b.list {
		old[j] = br.coef
	}
	for _, tie := range groupBy(len(old), func(j int) int { return b.list[j].tie }) {
		if !splitTie(old, tie, image, to) {
			return nil, errRotation
		}
	}
	ranks := assignRanks(old, image, to, b.k)
	next, ok := b.carry(old, image, to, ranks)
	if !ok {
		return nil, errRotation
	}

	m := &Match{Branches: next}
	transposed := transpose(products)
	for j, br := range next.list[:b.k] {
		forward := image(old[j])
		m.Overlaps = append(m.Overlaps, squaredNorm(forward[to.lo[br.rank]:to.hi[br.rank]]))
		m.Outside = max(m.Outside, 1-squaredNorm(forward))
		m.noteCrossings(to, br.rank, forward, transposed, b.Frame.hi[b.Rank(j)])
		m.noteCrossings(b.Frame, b.Rank(j), combine(transposed, br.coef), products, to.hi[br.rank])
	}
	m.Overlap = slices.Min(m.Overlaps)
	return m, nil
}

// splitTie turns the eigenvectors of tied branches within their span, so that each lies as far as it
// can in one eigenspace of the new frame, the lowest first. As in degenerate perturbation theory, they
// are the eigenvectors of the new operator compressed to the span. Ranks stand for its eigenvalues,
// which may be out of range, and what is outside the frame ranks above it.
func splitTie(old [][]float64, tie []int, image func([]float64) []float64, to *Frame) (ok bool) {
	if len(tie) == 1 {
		return true
	}
	basis, weighted := pick(old, tie), make([][]float64, len(tie))
	for i, coef := range basis {
		weighted[i] = image(coef)
		for rank, lo := range to.lo {
			weighted[i][rank] *= math.Sqrt(float64(len(to.lo) - lo))
		}
	}
	compressed := mat.NewSymDense(len(tie), nil)
	for i := range tie {
		for j := range i + 1 {
			compressed.SetSym(i, j, -vec.Dot(weighted[i], weighted[j]))
		}
	}
	var e mat.EigenSym
	if !e.Factorize(compressed, true) {
		return false
	}
	var vectors mat.Dense
	e.VectorsTo(&vectors)
	for i, j := range tie {
		old[j] = combine(basis, mat.Col(nil, i, &vectors))
	}
	return true
}

// assignRanks returns the new rank of each old eigenvector. Those after the first k are only copies,
// and get -1 if the frame has no place left.
func assignRanks(old [][]float64, image func([]float64) []float64, to *Frame, k int) []int {
	// The copies of an eigenvalue have equal overlaps. This much of a preference for low ranks hands
	// them to the branches in order, and is too small to decide anything else.
	const tieBreak = 1e-9
	places := len(to.Values) - 1 // rank 0 is no branch's
	score := make([][]float64, len(old))
	for j, coef := range old {
		forward := image(coef)
		score[j] = make([]float64, max(places, len(old)))
		for rank := 1; rank <= places; rank++ {
			order := float64(len(old)-j) * float64(places-rank) / float64(len(old)*places)
			score[j][rank-1] = squaredNorm(forward[to.lo[rank]:to.hi[rank]]) + tieBreak*order
			if j < k {
				score[j][rank-1] += 2 // more than any overlap, so that a branch never yields its place to a copy
			}
		}
	}
	ranks := assign(score)
	for j := range ranks {
		if ranks[j]++; ranks[j] > places {
			ranks[j] = -1
		}
	}
	return ranks
}

// carry returns the branches at their new ranks. It undoes in old what [splitTie] did among branches
// that stay tied, so that a repeated eigenvalue keeps its basis.
func (b *Branches) carry(old [][]float64, image func([]float64) []float64, to *Frame, ranks []int) (_ *Branches, ok bool) {
	space := func(j int) int {
		if ranks[j] < 0 {
			return -1
		}
		return to.lo[ranks[j]]
	}
	list := make([]branch, len(old)) // a copy that has parted from every branch keeps the rank 0
	for _, tie := range groupBy(len(old), func(j int) [2]int { return [2]int{b.list[j].tie, space(j)} }) {
		if tie[0] >= b.k {
			continue
		}
		basis, wanted := pick(old, tie), make([][]float64, len(tie))
		for i, j := range tie {
			wanted[i] = vec.Inners(basis, b.list[j].coef)
		}
		if !orthonormalise(wanted) {
			return nil, false
		}
		for i, j := range tie {
			old[j], list[j] = combine(basis, wanted[i]), branch{rank: ranks[j], tie: tie[0]}
		}
	}
	for _, sharing := range groupBy(len(list), func(j int) int { return to.lo[list[j].rank] }) {
		lo, hi := to.lo[list[sharing[0]].rank], to.hi[list[sharing[0]].rank]
		if lo == 0 {
			continue
		}
		projections := make([][]float64, len(sharing))
		for i, j := range sharing {
			list[j].coef = make([]float64, len(to.Values))
			projections[i] = list[j].coef[lo:hi]
			copy(projections[i], image(old[j])[lo:hi])
		}
		if !orthonormalise(projections) {
			return nil, false
		}
	}
	next := &Branches{Frame: to, k: b.k}
	for _, br := range list {
		if br.rank > 0 {
			next.list = append(next.list, br)
		}
	}
	return next, true
}

// noteCrossings looks for eigenvalues of frame f that are below a branch there, and above it in the
// other frame. The branch has a rank in f, and its eigenspace in the other frame ends before otherEnd.
// moved is its eigenvector from the other frame in the basis of f, and row i of products is
// eigenvector i of f in the basis of the other.
//
// Two levels with a coupling V miss each other by 2V. At a distance Δ their eigenvectors are mixed by an
// angle V/Δ, whose sign differs on the two sides. So V is at most Δ times the angle between the frames.
func (m *Match) noteCrossings(f *Frame, rank int, moved []float64, products [][]float64, otherEnd int) {
	for i := 1; i < f.lo[rank]; i++ {
		if squaredNorm(products[i][:otherEnd]) >= 0.5 {
			continue
		}
		// Δ over the geometric mean of the two. The cap keeps it finite.
		distance := 2 * math.Sinh(min(logDistance(f.Values[i], f.Values[rank])/2, 700))
		m.Crossed, m.Avoidance = true, max(m.Avoidance, 2*distance*math.Abs(moved[i]))
	}
}

// orthonormalise replaces some vectors by the nearest orthonormal ones: UVᵀ, if they are the rows of UΣVᵀ.
func orthonormalise(rows [][]float64) (ok bool) {
	a := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, row := range rows {
		a.SetRow(i, row)
	}
	var svd mat.SVD
	if !svd.Factorize(a, mat.SVDThin) {
		return false
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	a.Mul(&u, v.T())
	for i, row := range rows {
		mat.Row(row, i, a)
	}
	return true
}

// combine returns Σ coef[i]·basis[i].
func combine(basis [][]float64, coef []float64) []float64 {
	sum := make([]float64, len(basis[0]))
	for i, c := range coef {
		if c != 0 {
			vec.Axpy(c, basis[i], sum)
		}
	}
	return sum
}

func pick(vectors [][]float64, indices []int) (picked [][]float64) {
	for _, i := range indices {
		picked = append(picked, vectors[i])
	}
	return picked
}

func transpose(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows[0]))
	for _, row := range rows {
		for j, x := range row {
			columns[j] = append(columns[j], x)
		}
	}
	return columns
}

func squaredNorm(x []float64) float64 { return vec.Dot(x, x) }

// normalise scales x to norm 1, and returns the squared norm that it had.
func normalise(x []float64) float64 {
	squared := squaredNorm(x)
	vec.Scale(1/math.Sqrt(squared), x)
	return squared
}
