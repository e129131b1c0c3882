package bridge

import (
	"reflect"
	"slices"
	"sort"

	"metrolab/kernel/eval/dyn"
)

func addSorts(t Table) {
	t["sort.Slice"] = func(x any, less func(i, j int) bool) { sort.Slice(unboxed(x), less) }
	t["sort.SliceStable"] = func(x any, less func(i, j int) bool) { sort.SliceStable(unboxed(x), less) }
	t["sort.SliceIsSorted"] = func(x any, less func(i, j int) bool) bool { return sort.SliceIsSorted(unboxed(x), less) }
	t["slices.sortByIndex"] = func(x any, compare func(i, j int) int, stable bool) { sortByIndex(dyn.Unbox(x).V, compare, stable) }
	t["slices.sortOrdered"] = sortOrdered
}

// sortByIndex sorts the indices of s and then moves its elements. The sort makes
// the same comparisons as it would on the elements.
func sortByIndex(s reflect.Value, compare func(i, j int) int, stable bool) {
	order := make([]int, s.Len())
	for i := range order {
		order[i] = i
	}
	if stable {
		slices.SortStableFunc(order, compare)
	} else {
		slices.SortFunc(order, compare)
	}
	old := reflect.MakeSlice(s.Type(), s.Len(), s.Len())
	reflect.Copy(old, s)
	for i, from := range order {
		s.Index(i).Set(old.Index(from))
	}
}

func sortOrdered(x any) {
	switch s := unboxed(x).(type) {
	case []float64:
		slices.Sort(s)
	case []int:
		slices.Sort(s)
	case []string:
		slices.Sort(s)
	default:
		v := reflect.ValueOf(s)
		sortByIndex(v, func(i, j int) int { return dyn.CompareOrdered(v.Index(i), v.Index(j)) }, false)
	}
}
