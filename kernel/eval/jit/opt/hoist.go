package opt

import (
	"slices"
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
)

// maxHoisted bounds the values that leave one loop. Each is then live throughout it.
const maxHoisted = 96

// hoist computes before each loop the pure values that do not change in it.
func hoist(f *lir.Func) {
	for _, l := range f.Loops() {
		f.Before(l.Preheader(), func(before *lir.Builder) {
			full := len(before.Block.Values) + maxHoisted
			for _, b := range l.Blocks {
				if b.Loop != l || b.Seldom {
					continue
				}
				b.Values = slices.DeleteFunc(b.Values, func(v *lir.Value) bool {
					if len(before.Block.Values) == full || !canSpeculate(v) || v.Op == lir.Math && !b.Dominates(l.Latch()) || !isInvariant(l, v.Args...) {
						return false
					}
					before.Append(v)
					return true
				})
			}
		})
	}
}

func isInvariant(l *lir.Loop, values ...*lir.Value) bool {
	return !slices.ContainsFunc(values, func(v *lir.Value) bool { return l.Contains(v.Block) })
}

// canSpeculate reports whether v may be computed on a path that does not need it.
func canSpeculate(v *lir.Value) bool {
	return v.Op.IsPure() && v.Op != lir.Address && (v.Type != lir.Int || v.Op < lir.Div || v.Op > lir.RemU)
}

// zeros stands for the object of a nil pointer in a load that comes before the check.
var zeros [512]uint64

// maxCarried bounds the words that one loop carries.
const maxCarried = 32

// carryLoads loads before a loop each variable and field that only the loop's own stores can
// change, and carries it in a register. The stores stay. It reports whether there were any.
//
// A loop with no counter may be waiting for another goroutine, and is left alone.
func carryLoads(f *lir.Func) (found bool) {
	var visit func(*lir.Loop)
	visit = func(l *lir.Loop) {
		if isCountedNest(l) && carry(f, l) {
			found = true
			return
		}
		for _, inner := range l.Inner {
			visit(inner)
		}
	}
	for _, l := range f.Loops() {
		if l.Parent == nil {
			visit(l)
		}
	}
	return found
}

// isCountedNest reports whether a loop and those in it have variables that change by a constant.
func isCountedNest(l *lir.Loop) bool {
	return slices.ContainsFunc(l.Header.Phis, func(phi *lir.Value) bool { return stepOf(l, phi) != 0 && endsLoop(l, phi) }) &&
		!slices.ContainsFunc(l.Inner, func(inner *lir.Loop) bool { return !isCountedNest(inner) })
}

// endsLoop reports whether a branch out of the loop tests the phi. Its limit may not be invariant yet.
func endsLoop(l *lir.Loop, phi *lir.Value) bool {
	return slices.ContainsFunc(l.Blocks, func(b *lir.Block) bool {
		return b.End().Op == lir.If && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]) &&
			slices.ContainsFunc(b.End().Args, func(v *lir.Value) bool { x, _ := v.PlusConst(); return x == phi })
	})
}

func carry(f *lir.Func, l *lir.Loop) bool {
	var loads, stores []*lir.Value
	for v := range lir.Values(l.Blocks) {
		switch {
		case v.Writes():
			return false
		case v.Op == lir.Store:
			stores = append(stores, v)
		case v.Op == lir.Load && !v.Block.Seldom && len(loads) < maxCarried && canCarry(l, v) && indexOfWord(loads, v) < 0:
			loads = append(loads, v)
		}
	}
	loads = slices.DeleteFunc(loads, func(load *lir.Value) bool {
		return slices.ContainsFunc(stores, func(store *lir.Value) bool { return lir.MayAlias(load, store) && !lir.SameWord(load, store) })
	})

	moved := !slices.ContainsFunc(stores, func(store *lir.Value) bool { return store.Held().Type == lir.Ptr }) && hoistStableCalls(f, l)

	t, variables := tracker{}, make([]*lir.Variable, len(loads))
	t.begin(l.Preheader())
	f.Before(l.Preheader(), func(b *lir.Builder) {
		for i, load := range loads {
			a := load.Addr()
			a.Base = b.Select(b.NonZero(a.Base), a.Base, b.Pointer(unsafe.Pointer(&zeros)))
			variables[i] = f.NewVariable(load.Type)
			t.write(variables[i], b.Emit(b.At(*load, a)))
		}
	})
	for _, b := range l.Blocks {
		t.begin(b)
		b.Values = slices.DeleteFunc(b.Values, func(v *lir.Value) bool {
			i := indexOfWord(loads, v)
			if i >= 0 && v.Op == lir.Store {
				t.write(variables[i], v.Held())
			} else if i >= 0 {
				t.read(variables[i], v)
			}
			return i >= 0 && v.Op == lir.Load
		})
	}
	t.finish()
	return moved || len(loads) > 0
}

// hoistStableCalls makes each once before a loop in which their results cannot change. It reports whether there were any.
func hoistStableCalls(f *lir.Func, l *lir.Loop) bool {
	results := map[*lir.Value][]*lir.Value{}
	var distinct []*lir.Value
	f.Before(l.Preheader(), func(before *lir.Builder) {
		for v := range lir.Values(l.Blocks) {
			if v.Op == lir.Result && results[v.Args[0]] != nil {
				results[v.Args[0]][v.Int].Range = results[v.Args[0]][v.Int].Range.Within(v.Range)
				v.Replace(results[v.Args[0]][v.Int])
			}
			if v.Op != lir.Call || !v.Callee.Stable || !isInvariant(l, v.Args...) {
				continue
			}
			if k := slices.IndexFunc(distinct, func(w *lir.Value) bool { return slices.Equal(v.Args, w.Args) }); k >= 0 {
				results[v] = results[distinct[k]]
			} else {
				results[v], distinct = before.Call(v.Callee, v.Args[0], v.Args[1:]...), append(distinct, v)
			}
		}
	})
	return len(distinct) > 0
}

func canCarry(l *lir.Loop, load *lir.Value) bool {
	a := load.Addr()
	return load.Class != lir.Volatile && load.Class != lir.Flag && a.Region != lir.Element && a.Index == nil && isInvariant(l, a.Base) &&
		0 <= a.Offset && a.Offset+load.Size() <= int64(unsafe.Sizeof(zeros))
}

// indexOfWord finds the load of the word that v loads or stores, or returns -1.
func indexOfWord(loads []*lir.Value, v *lir.Value) int {
	if v.Op != lir.Load && v.Op != lir.Store {
		return -1
	}
	return slices.IndexFunc(loads, func(load *lir.Value) bool { return lir.SameWord(load, v) })
}
