// Package catalogue holds families of densities on the unit cube whose Metropolis chains show the
// ways in which a gap can scale with the size N of the grid.
//
// Many of the densities sharpen as N grows, so a [Family] gives a target for each N:
//
//	metro.SweepN(ctx, []int{16, 32, 64}, catalogue.Valley(2, 1.5).Target)
//
// In the formulas x is a point of [0, 1]^d, |·| is the Euclidean norm, m is the centre of the cube,
// and s = Σxᵢ - d/2.
//
// The setting is that of Saloff-Coste and Uluatam (arXiv:2201.13255). The families and their
// orders are this project's own, and are measurements, not theorems of that paper. Only the
// uniform and exponential families have closed forms.
package catalogue
