package spectrum

import "math"

// assign gives each row a column of its own, such that the sum of their scores is greatest. There
// must be at least as many columns as rows.
//
// It is the Hungarian method: each row in turn is added along a shortest augmenting path, in costs
// that the potentials of the rows and columns keep from being negative. It takes rows²·columns steps.
func assign(score [][]float64) (columnOf []int) {
	if len(score) == 0 {
		return nil
	}
	columns := len(score[0])
	root := columns // an extra column, at which each path starts
	rowPotential, columnPotential := make([]float64, len(score)), make([]float64, columns+1)
	rowOf, before := make([]int, columns+1), make([]int, columns)
	distance, reached := make([]float64, columns), make([]bool, columns+1)
	for j := range rowOf {
		rowOf[j] = -1
	}
	for row := range score {
		for j := range distance {
			distance[j], reached[j] = math.Inf(1), false
		}
		at := root
		for rowOf[root] = row; rowOf[at] >= 0; {
			reached[at] = true
			i, nearest := rowOf[at], -1
			for j := range distance {
				if reached[j] {
					continue
				}
				if cost := -score[i][j] - rowPotential[i] - columnPotential[j]; cost < distance[j] {
					distance[j], before[j] = cost, at
				}
				if nearest < 0 || distance[j] < distance[nearest] {
					nearest = j
				}
			}
			step := distance[nearest]
			for j, done := range reached {
				if done {
					rowPotential[rowOf[j]] += step
					columnPotential[j] -= step
				} else {
					distance[j] -= step
				}
			}
			at = nearest
		}
		for ; at != root; at = before[at] {
			rowOf[at] = rowOf[before[at]]
		}
	}
	columnOf = make([]int, len(score))
	for j, i := range rowOf[:columns] {
		if i >= 0 {
			columnOf[i] = j
		}
	}
	return columnOf
}
