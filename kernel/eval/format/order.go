package format

import (
	"cmp"
	"reflect"
	"slices"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// sortedEntries returns the entries of a map in the order that fmt prints.
func sortedEntries(m dyn.Value) (keys, values []dyn.Value) {
	k, v := machine.Entries(m.V)
	entries := make([][2]dyn.Value, len(k))
	for i := range k {
		entries[i] = [2]dyn.Value{m.T.Key().Hold(k[i]), m.T.Elem().Hold(v[i])}
	}
	slices.SortStableFunc(entries, func(a, b [2]dyn.Value) int { return compare(a[0], b[0]) })
	for _, entry := range entries {
		keys, values = append(keys, entry[0]), append(values, entry[1])
	}
	return keys, values
}

func compare(a, b dyn.Value) int {
	switch a.T.Kind() {
	case reflect.Pointer, reflect.Chan, reflect.UnsafePointer:
		return cmp.Compare(a.V.Pointer(), b.V.Pointer())
	case reflect.Complex64, reflect.Complex128:
		x, y := a.V.Complex(), b.V.Complex()
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	case reflect.Bool:
		return compareBools(a.V.Bool(), b.V.Bool())
	case reflect.Struct:
		for _, f := range a.T.Fields() {
			if order := compare(a.Field(f), b.Field(f)); order != 0 {
				return order
			}
		}
		return 0
	case reflect.Array:
		for i := range a.V.Len() {
			if order := compare(a.Index(i), b.Index(i)); order != 0 {
				return order
			}
		}
		return 0
	case reflect.Interface:
		a, b = dyn.Unbox(a.V.Interface()), dyn.Unbox(b.V.Interface())
		if a.T == nil || b.T == nil {
			return compareBools(a.T != nil, b.T != nil)
		}
		if a.T != b.T { // fmt's order of types is arbitrary
			return cmp.Compare(a.T.Name, b.T.Name)
		}
		return compare(a, b)
	}
	return dyn.CompareOrdered(a.V, b.V)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
