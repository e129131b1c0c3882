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
		if i := slices.IndexFunc(*m, func(w *lir.Value) bool { return lir.SameWord(v, w) }); i >= 0 {
			return (*m)[i].Held()
		}
	}
	if len(*m) == maxRemembered {
		*m = slices.Delete(*m, 0, 1)
	}
	*m = append(*m, v)
	return nil
}
