package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// An object is what is known about the uses of a New.
type object struct {
	escapes bool // Its address is used other than to load and store.
	indexed bool // Some index is not constant, or a callee borrows it.
	words   []*lir.Value
}

// A word is what a load or a store at a constant offset touches. The type is part of it because
// an access that its bounds check never lets run may have the offset of another field.
type word struct {
	object *lir.Value
	offset int64
	t      lir.Type
}

func wordOf(v *lir.Value) word { return word{v.Args[0], v.Int, v.Held().Type} }

// maxPromoted bounds the words of an object that moves to registers.
const maxPromoted = 96

// objectsOf describes each New of a function.
func objectsOf(f *lir.Func) map[*lir.Value]*object {
	objects := map[*lir.Value]*object{}
	for v := range lir.Values(f.Blocks) {
		for i, x := range v.Args {
			if x.Op != lir.New {
				continue
			}
			if objects[x] == nil {
				objects[x] = new(object)
			}
			switch o := objects[x]; {
			case v.Op == lir.Call && v.Callee.Borrows:
				o.indexed = true
			case i > 0 || v.Op != lir.Load && v.Op != lir.Store:
				o.escapes = true
			case v.Addr().Index != nil || len(o.words) == maxPromoted:
				o.indexed = true
			case !slices.ContainsFunc(o.words, func(w *lir.Value) bool { return wordOf(w) == wordOf(v) }):
				o.words = append(o.words, v)
			}
		}
	}
	return objects
}

// promoteObjects moves to registers each New whose words are only loaded and stored, at
// constant offsets. It reports whether there were any.
func promoteObjects(f *lir.Func) bool {
	objects, variables := objectsOf(f), map[word]*lir.Variable{}
	t := tracker{}
	for _, b := range f.Blocks {
		t.begin(b)
		b.Values = slices.DeleteFunc(b.Values, func(v *lir.Value) bool {
			base := v
			if v.Op == lir.Load || v.Op == lir.Store {
				base = v.Args[0]
			}
			o := objects[base]
			switch {
			case o == nil || o.escapes || o.indexed:
				return false
			case v.Op == lir.New:
				for _, w := range o.words {
					x := f.NewVariable(w.Held().Type)
					variables[wordOf(w)] = x
					t.write(x, f.Const(w.Held().Type, 0))
				}
			case v.Op == lir.Store:
				t.write(variables[wordOf(v)], v.Held())
			default:
				t.read(variables[wordOf(v)], v)
			}
			return true
		})
	}
	t.finish()
	return len(variables) > 0
}

// A tracker replaces loads by the values of variables. It is told of the reads and writes of each block in order.
type tracker struct {
	block   *lir.Block
	current map[*lir.Variable]*lir.Value // what the block has written
	pending []pendingRead                // of what came into a block
}

type pendingRead struct {
	variable *lir.Variable
	load     *lir.Value
}

func (t *tracker) begin(b *lir.Block) { t.block, t.current = b, nil }

func (t *tracker) write(x *lir.Variable, v *lir.Value) {
	if t.current == nil {
		t.current = map[*lir.Variable]*lir.Value{}
	}
	t.current[x] = v
	x.Assign(t.block, v)
}

func (t *tracker) read(x *lir.Variable, load *lir.Value) {
	if v := t.current[x]; v != nil {
		load.Replace(v)
	} else {
		t.pending = append(t.pending, pendingRead{x, load})
	}
}

func (t *tracker) finish() {
	for _, p := range t.pending {
		p.load.Replace(p.variable.AtStart(p.load.Block))
	}
}
