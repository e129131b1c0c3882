// Machine code indexes gonum's matrices in line, and looks at their headers once for a whole loop.
package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

func try(name string, f func()) {
	defer func() { fmt.Println(name, recover()) }()
	f()
}

func numbered(rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	for i := range rows {
		for j := range columns {
			m.Set(i, j, float64(100*i+j))
		}
	}
	return m
}

var total float64

func add(m *mat.Dense, i0, i1, j0, j1 int) {
	for i := i0; i < i1; i++ {
		for j := j0; j < j1; j++ {
			total += m.At(i, j)
		}
	}
}

func fill(m *mat.Dense, rows, columns int) {
	for i := range rows {
		for j := range columns {
			m.Set(i, j, -1)
		}
	}
}

// shift stores in one vector what it loads from another, which may overlap it.
func shift(to, from *mat.VecDense, first, end int) {
	for i := first; i < end; i++ {
		to.SetVec(i, from.AtVec(i)+1)
	}
}

type model struct {
	weights mat.Dense
	*mat.VecDense
}

func changes(m *mat.Dense, change func(i int)) (s float64) {
	for i := range 8 {
		s += m.At(1, 1)
		change(i)
	}
	return s
}

func main() {
	m := numbered(9, 11)
	view := m.Slice(2, 7, 3, 9).(*mat.Dense)
	for _, c := range [][4]int{{0, 5, 0, 6}, {0, 6, 0, 6}, {0, 5, 0, 7}, {-1, 5, 0, 6}, {1, 5, -1, 6}, {5, 6, 6, 7}, {0, 0, 0, 0}} {
		try(fmt.Sprint(c), func() { add(view, c[0], c[1], c[2], c[3]) })
		fmt.Println(total)
	}
	try("nil", func() { add(nil, 0, 1, 0, 1) })
	try("nil and no rounds", func() { add(nil, 0, 3, 0, 0) })
	try("empty", func() { add(new(mat.Dense), 0, 1, 0, 1) })
	try("fill", func() { fill(view, 2, 7) })
	try("fill nil", func() { fill(nil, 2, 7) })
	fmt.Println(m.RawMatrix().Data)

	m = numbered(12, 12)
	column, row := m.ColView(3).(*mat.VecDense), m.RowView(5).(*mat.VecDense)
	try("crossing", func() { shift(column, row, 0, 12) })
	try("long", func() { shift(row, column, 2, 13) })
	try("negative", func() { shift(row, column, -1, 3) })
	try("nil vector", func() { shift(nil, column, 0, 3) })
	data := make([]float64, 21)
	shift(mat.NewVecDense(20, data[1:]), mat.NewVecDense(20, data[:20]), 0, 20)
	fmt.Println(m.RawMatrix().Data, data)

	a, b, s := numbered(3, 3), numbered(9, 9).Slice(4, 6, 4, 6).(*mat.Dense), 0.0
	raw := a.RawMatrix().Data
	for i := range 8 {
		s += a.At(1, 1) + raw[4]
		raw[4]++
		s += a.At(1, 1)
		a.Set(1, 1, a.At(1, 1)*2)
		if i == 3 {
			*a = *b
		}
	}
	fmt.Println(s, raw)
	fmt.Println(changes(a, func(i int) { *a, *b = *b, *numbered(2+i, 2) }), changes(a, func(i int) { a.Scale(2, a) }))
	try("reset", func() { changes(a, func(int) { a.Reset() }) })
	a = numbered(2, 2)
	try("zeroed", func() { changes(a, func(int) { *a = mat.Dense{} }) })

	models := []model{{*numbered(2, 2), mat.NewVecDense(1, []float64{3})}, {*numbered(3, 3), mat.NewVecDense(1, []float64{4})}}
	at := m.At
	for i := range 40 {
		s += models[0].weights.At(1, 1)*models[0].AtVec(0) + at(i%12, 1) + mat.Matrix(m).At(1, i%12) + m.T().At(1, i%12)
		models[0], models[1] = models[1], models[0]
	}
	fmt.Println(s)
}
