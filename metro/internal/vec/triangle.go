package vec

import "math"

// Lanes is the number of vectors that fill a register, and so cost little more than one.
const Lanes = 4

// A Panel gives the layout of some consecutive columns of a sparse triangular factor that share their
// rows. Each column is stored from the diagonal down, and the first rows are those of the pivots.
// The diagonal holds the reciprocal of the root of the pivot, with its sign, and the other entries are negated.
//
// It acts on 1 or [Lanes] interleaved vectors: element i of vector k is x[i·lanes + k].
type Panel struct {
	rows         []int32
	pivots, most int32 // most is the greatest row
}

// NewPanel keeps rows, which must be distinct and must not change afterwards.
func NewPanel(rows []int32, pivots int) Panel {
	var most uint32
	for _, row := range rows {
		most = max(most, uint32(row))
	}
	if most > math.MaxInt32 || pivots < 0 || pivots > len(rows) {
		panic("vec: a panel has a negative row, or more pivots than rows")
	}
	return Panel{rows, int32(pivots), int32(most)}
}

// Rows returns the rows, which must not be changed.
func (p *Panel) Rows() []int32 { return p.rows }

// Pivots returns the number of columns.
func (p *Panel) Pivots() int { return int(p.pivots) }

// Entries returns the length of all the columns together.
func (p *Panel) Entries() int { return p.Pivots()*len(p.rows) - p.Pivots()*(p.Pivots()-1)/2 }

// Forward substitutes through the columns, from the first to the last.
func (p *Panel) Forward(columns, x []float64, lanes int) { p.run(&active.forward, columns, x, lanes) }

// Backward substitutes through their transpose, from the last to the first.
func (p *Panel) Backward(columns, x []float64, lanes int) { p.run(&active.backward, columns, x, lanes) }

// A substitution is a kernel for one vector, and one for [Lanes].
type substitution struct {
	one, all func(columns, x []float64, rows []int32, pivots int)
}

func (p *Panel) run(s *substitution, columns, x []float64, lanes int) {
	if p.pivots == 0 {
		return
	}
	_ = columns[p.Entries()-1]
	if lanes == 1 {
		_ = x[p.most]
		s.one(columns[:p.Entries()], x, p.rows, p.Pivots())
	} else {
		_ = x[int(p.most)*Lanes+Lanes-1]
		s.all(columns[:p.Entries()], x, p.rows, p.Pivots())
	}
}

func forwardOneGo(columns, x []float64, rows []int32, pivots int) {
	for range pivots {
		x[rows[0]] *= columns[0]
		v, column := x[rows[0]], columns[1:len(rows)]
		columns, rows = columns[len(rows):], rows[1:]
		for i, c := range column {
			x[rows[i]] += c * v
		}
	}
}

func backwardOneGo(columns, x []float64, rows []int32, pivots int) {
	for j := pivots - 1; j >= 0; j-- {
		at := len(columns) - len(rows[j:])
		d, column, below := columns[at], columns[at+1:], rows[j+1:]
		columns = columns[:at]
		var s0, s1 float64
		i := len(below) - 1
		for ; i > 0; i -= 2 {
			s0 += column[i] * x[below[i]]
			s1 += column[i-1] * x[below[i-1]]
		}
		if i == 0 {
			s0 += column[0] * x[below[0]]
		}
		x[rows[j]] = x[rows[j]]*math.Abs(d) + (s0+s1)*d
	}
}

func lanesOf(x []float64, row int32) *[Lanes]float64 { return (*[Lanes]float64)(x[int(row)*Lanes:]) }

func forwardAllGo(columns, x []float64, rows []int32, pivots int) {
	for range pivots {
		v, d, column := lanesOf(x, rows[0]), columns[0], columns[1:len(rows)]
		v0, v1, v2, v3 := v[0]*d, v[1]*d, v[2]*d, v[3]*d
		v[0], v[1], v[2], v[3] = v0, v1, v2, v3
		columns, rows = columns[len(rows):], rows[1:]
		for i, c := range column {
			y := lanesOf(x, rows[i])
			y[0], y[1], y[2], y[3] = y[0]+c*v0, y[1]+c*v1, y[2]+c*v2, y[3]+c*v3
		}
	}
}

func backwardAllGo(columns, x []float64, rows []int32, pivots int) {
	for j := pivots - 1; j >= 0; j-- {
		at := len(columns) - len(rows[j:])
		d, column, below := columns[at], columns[at+1:], rows[j+1:]
		columns = columns[:at]
		var s0, s1, s2, s3 float64
		for i, c := range column {
			y := lanesOf(x, below[i])
			s0, s1, s2, s3 = s0+c*y[0], s1+c*y[1], s2+c*y[2], s3+c*y[3]
		}
		v, a := lanesOf(x, rows[j]), math.Abs(d)
		v[0], v[1], v[2], v[3] = v[0]*a+s0*d, v[1]*a+s1*d, v[2]*a+s2*d, v[3]*a+s3*d
	}
}
