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
			if !v.hasTypedOperands() {
				return fmt.Errorf("%v has an operand of the wrong type", v)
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

// hasTypedOperands reports whether the operands of arithmetic, of a comparison or of an address have the types that it takes.
func (v *Value) hasTypedOperands() bool {
	is := func(k int, t Type) bool { return v.Args[k].Type == t }
	switch v.Op {
	case Shl, ShrU, Shr:
		return is(0, v.Type) && is(1, Int)
	case Set, Check, If:
		return is(0, v.Args[1].Type)
	case Select:
		return is(0, v.Args[1].Type) && is(2, v.Type) && is(3, v.Type)
	case Load, Store, Address:
		return is(0, Ptr) && is(1, Int)
	}
	return v.Op < Add || v.Op > FMA || !slices.ContainsFunc(v.Args, func(x *Value) bool { return x.Type != v.Type })
}
