package network

import "slices"

// A Graph is a network without its masses and speeds. It shares the network's arrays.
type Graph struct {
	start, to []int32
	lattice   *Lattice
}

// Graph returns the states and arcs of g, and their places on a grid.
func (g *Network) Graph() Graph { return Graph{g.Start, g.To, g.Lattice} }

// Size counts the states, the arcs and any removed cells.
func (g Graph) Size() int {
	if g.lattice != nil {
		return g.lattice.Size() + len(g.to)
	}
	return len(g.start) - 1 + len(g.to)
}

// Equal reports whether two graphs are the same, with the same numbering and the same cells.
func (g Graph) Equal(h Graph) bool {
	a, b := g.lattice, h.lattice
	sameCells := a == b || a != nil && b != nil &&
		slices.Equal(a.Shape, b.Shape) && slices.Equal(a.Periodic, b.Periodic) && slices.Equal(a.Cells.members, b.Cells.members)
	return sameCells && slices.Equal(g.start, h.start) && slices.Equal(g.to, h.to)
}
