package network

// components numbers the connected components, in the order of their first states.
func (g *Network) components() (piece []int32, count int) {
	sets := NewForest(g.Len())
	for i := range int32(g.Len()) {
		root := i
		for _, j := range g.Neighbours(i) {
			if j < i {
				root = sets.Join(root, sets.Find(j))
			}
		}
	}
	// A parent precedes its children, so it already holds its label when they read it.
	for i, parent := range sets {
		if int(parent) == i {
			sets[i] = int32(count)
			count++
		} else {
			sets[i] = sets[parent]
		}
	}
	return sets, count
}
