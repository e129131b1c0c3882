package network

// components numbers the connected components, in the order of their first states.
func (g *Network) components() (piece []int32, count int) {
	sets := newForest(g.Len())
	for i := range int32(g.Len()) {
		root := i
		for _, j := range g.Neighbours(i) {
			if j < i {
				root = sets.join(root, sets.find(j))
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

// A forest is a disjoint-set (union-find) structure. It holds the parent of each element.
type forest []int32

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

// find returns the root of the set of i, and halves the path to it.
func (f forest) find(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// join merges the sets of two roots, and returns the new root: the smaller one.
func (f forest) join(a, b int32) int32 {
	f[max(a, b)] = min(a, b)
	return min(a, b)
}
