package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// A memory lists the loads and stores whose words still hold their values.
type memory []*lir.Value

// maxRemembered bounds a memory, so that a long function takes linear time.
const maxRemembered = 48

// memoryAtStart keeps what all predecessors agree on. One that has not been visited knows nothing.
func memoryAtStart(b *lir.Block, atEnd []memory) memory {
	if len(b.Preds) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(atEnd[b.Preds[0].ID]), func(v *lir.Value) bool {
		return slices.ContainsFunc(b.Preds[1:], func(pred *lir.Block) bool { return !slices.Contains(atEnd[pred.ID], v) })
	})
}

// held returns the value that a load has read or a store has written.
func held(access *lir.Value) *lir.Value {
	if access.Op == lir.Store {
		return access.Args[2]
	}
	return access
}

// sameWord reports whether two loads or stores surely touch the same word.
func sameWord(v, w *lir.Value) bool {
	return v.Args[0] == w.Args[0] && v.Args[1] == w.Args[1] && v.Scale == w.Scale && v.Int == w.Int &&
		v.Class == w.Class && v.Mem == w.Mem && held(v).Type == held(w).Type
}

// apply notes what v does to memory. If v is a load of a known word, it returns that.
func (m *memory) apply(v *lir.Value) *lir.Value {
	switch {
	case v.Writes():
		*m = slices.DeleteFunc(*m, func(w *lir.Value) bool { return w.Class != lir.Frozen })
		return nil
	case v.Op != lir.Load && v.Op != lir.Store, v.Class == lir.Volatile:
		return nil
	case v.Op == lir.Store:
		*m = slices.DeleteFunc(*m, func(w *lir.Value) bool { return lir.MayAlias(v, w) })
	default:
		if i := slices.IndexFunc(*m, func(w *lir.Value) bool { return sameWord(v, w) }); i >= 0 {
			return held((*m)[i])
		}
	}
	if len(*m) == maxRemembered {
		*m = slices.Delete(*m, 0, 1)
	}
	*m = append(*m, v)
	return nil
}
