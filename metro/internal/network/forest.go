package network

// A Forest is a disjoint-set (union-find) structure. It holds the parent of each element, which is
// an earlier element, or the element itself at a root.
type Forest []int32

// NewForest returns n sets of one element.
func NewForest(n int) Forest {
	f := make(Forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

// Find returns the root of the set of i, and halves the path to it.
func (f Forest) Find(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// Join merges the sets of two roots, and returns the new root: the smaller one.
func (f Forest) Join(a, b int32) int32 {
	f[max(a, b)] = min(a, b)
	return min(a, b)
}
