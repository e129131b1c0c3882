package vec

// UpdateAndMultiply takes u·wᵀ + w·uᵀ from a symmetric matrix, and sets y to the result times x, in one pass.
// It uses only the rows, columns and elements from first on, and only the upper triangle of a.
func UpdateAndMultiply(a [][]float64, first int, u, w, x, y []float64) {
	m := len(a)
	u, w, x, y = u[:m], w[:m], x[:m], y[:m]
	clear(y[first:])
	for i := m - 1; i >= first; i-- { // upwards, so that y[i] can be set
		row := a[i][i:m]
		row[0] -= 2 * u[i] * w[i]
		y[i] = row[0]*x[i] + active.update(row[1:], u[i:], w[i:], x[i:], y[i+1:])
	}
}

// updateGo does that for the part of a row that follows the diagonal, and returns its product with x.
// The vectors u, w and x start one element earlier, at the diagonal.
func updateGo(row, u, w, x, y []float64) (sum float64) {
	u0, w0, x0 := u[0], w[0], x[0]
	u, w, x, y = u[1:][:len(row)], w[1:][:len(row)], x[1:][:len(row)], y[:len(row)]
	for j, a := range row {
		a = a - u0*w[j] - w0*u[j]
		row[j], y[j], sum = a, y[j]+x0*a, sum+a*x[j]
	}
	return sum
}
