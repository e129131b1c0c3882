package elim

// A Front describes one step of a plan to an elimination outside this package. States are named by
// their positions in the order of elimination. Boundary and InParent belong to the plan.
type Front struct {
	First, End int32   // the pivots
	Boundary   []int32 // the later states that they are coupled to, ascending
	InParent   []int32 // the parent's row for each of those, and then for the ground
	Children   []int   // their indices in the list of fronts
}

// Fronts returns the state at each position, and the fronts, with children before parents.
func (p *Plan) Fronts() (order []int32, fronts []Front) {
	fronts = make([]Front, len(p.fronts))
	for i, f := range p.fronts {
		fronts[i] = Front{First: f.first, End: f.end, Boundary: f.boundary, InParent: f.inParent}
		for _, child := range f.subtrees() {
			fronts[i].Children = append(fronts[i].Children, child.id)
		}
	}
	return p.order, fronts
}
