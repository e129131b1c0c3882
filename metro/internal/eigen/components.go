package eigen

import (
	"math"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// components describes the connected components, or pieces, of a network.
// Each gives A a null vector.
type components struct {
	piece    []int32     // of each state
	heaviest []int32     // state of each piece
	logTotal []float64   // the mass of each piece
	nulls    [][]float64 // √m on each piece, of norm 1
}

// findComponents makes the null vectors only if there are at most limit of them.
func findComponents(g *network.Network, limit int) components {
	piece, count := g.Piece, g.Pieces
	p := components{piece: piece, heaviest: slices.Repeat([]int32{-1}, count), logTotal: make([]float64, count)}
	for i, k := range piece {
		if top := p.heaviest[k]; top < 0 || g.LogMass[i] > g.LogMass[top] {
			p.heaviest[k] = int32(i)
		}
	}
	root, total := g.Root, []float64{vec.Inner(g.Root, g.Root)}
	if count > 1 { // √m may underflow on a whole piece, so each is scaled by its own heaviest state
		root, total = make([]float64, g.Len()), make([]float64, count)
		for i, k := range piece {
			root[i] = math.Exp((g.LogMass[i] - g.LogMass[p.heaviest[k]]) / 2)
			total[k] += root[i] * root[i]
		}
	}
	for k, top := range p.heaviest {
		p.logTotal[k] = g.LogMass[top] + math.Log(total[k])
		if count <= limit {
			null, scale := budget.Make[float64](len(root)), 1/math.Sqrt(total[k])
			for i, v := range root {
				if int(piece[i]) == k {
					null[i] = v * scale
				}
			}
			p.nulls = append(p.nulls, null)
		}
	}
	return p
}

// zeroModes returns the first count eigenvectors of the eigenvalue 0. The first is √π. Each later
// one contrasts a piece with all the pieces after it.
func (p components) zeroModes(g *network.Network, count int) [][]wide.Float {
	rest := make([]wide.Float, len(p.logTotal)+1) // the mass from each piece on
	for k, l := range slices.Backward(p.logTotal) {
		rest[k] = rest[k+1].Add(wide.Exp(l))
	}
	modes := make([][]wide.Float, count)
	for j := range modes {
		own, later := wide.Float{}, wide.From(1).Div(rest[0]).Sqrt()
		if k := j - 1; k >= 0 {
			mass := wide.Exp(p.logTotal[k])
			own = rest[k+1].Div(mass.Mul(rest[k])).Sqrt()
			later = mass.Div(rest[k+1].Mul(rest[k])).Sqrt().Neg()
		}
		modes[j] = make([]wide.Float, g.Len())
		par.Blocks(g.Len(), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				if k := int(p.piece[i]); k == j-1 {
					modes[j][i] = wideRoot(g, i).Mul(own)
				} else if k >= j {
					modes[j][i] = wideRoot(g, i).Mul(later)
				}
			}
		})
	}
	return modes
}

// wideRoot returns √m at a state, and takes an exponential only if that has underflowed in the network.
func wideRoot(g *network.Network, i int) wide.Float {
	if root := g.Root[i]; root > 1e-300 {
		return wide.From(root)
	}
	return wide.Exp(g.LogMass[i] / 2)
}
