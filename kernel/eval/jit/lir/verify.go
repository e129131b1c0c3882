package lir

import (
	"fmt"
	"slices"
)

// Verify checks the rules on which the register allocator rests, in a function that has just been
// analysed. A pass that broke one would otherwise corrupt memory.
func (f *Func) Verify() error {
	position := make([]int, f.numValues) // from 1, in the order of the blocks
	n := 0
	for v := range Values(f.Blocks) {
		n++
		position[v.ID] = n
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			if len(phi.Args) != len(b.Preds) || phi.Block != b {
				return fmt.Errorf("%v does not fit its block", phi)
			}
			for i, x := range phi.Args {
				if x.Type != phi.Type || !x.Op.IsFixed() && (position[x.ID] == 0 || !x.Block.Dominates(b.Preds[i])) {
					return fmt.Errorf("%v cannot take %v", phi, x)
				}
			}
		}
		for i, v := range b.Values {
			if v.Block != b || (v.Op >= Jump) != (i == len(b.Values)-1) {
				return fmt.Errorf("%v does not fit its block", v)
			}
			if v.Op == Result && (i == 0 || b.Values[i-1] != v.Args[0] && b.Values[i-1].Op != Result) {
				return fmt.Errorf("%v does not follow its call", v)
			}
			if v.Op == Call && !slices.EqualFunc(v.Args[1:], v.Callee.In, func(x *Value, s Slot) bool { return x.Type == s.Type }) {
				return fmt.Errorf("%v does not fit its callee", v)
			}
			for _, x := range v.Args {
				if !x.Op.IsFixed() && (position[x.ID] == 0 || position[x.ID] >= position[v.ID] || !x.Block.Dominates(b)) {
					return fmt.Errorf("%v cannot take %v", v, x)
				}
			}
		}
	}
	return nil
}
