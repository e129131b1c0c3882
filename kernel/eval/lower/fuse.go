package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/node"
)

// maxTree bounds the instructions in one expression, and so the stack it needs.
const maxTree = 32

// fuse picks the values of a block that are computed inside their one use
// instead of in a register. The instructions of such a tree are consecutive, so
// effects and panics keep their order.
func (w *weaver) fuse(b *ssa.BasicBlock) {
	type tree struct {
		root ssa.Value
		size int
	}
	var waiting []tree
	for k, instr := range b.Instrs {
		v, _ := instr.(ssa.Value)
		if store, ok := instr.(*ssa.Store); ok && k > 0 {
			if previous, _ := b.Instrs[k-1].(ssa.Value); previous == store.Addr {
				w.valueFirst[store] = true
			}
		}
		if _, free := instr.(*ssa.Extract); free || v != nil && w.isLocal(v) && !isAlloc(v) {
			continue
		}
		size, isExpression := 1, w.expression(instr) != nil
		for _, operand := range slices.Backward(w.fusible(instr, isExpression)) {
			if last := len(waiting) - 1; last >= 0 && waiting[last].root == operand && size+waiting[last].size <= maxTree {
				w.fused[operand], size, waiting = true, size+waiting[last].size, waiting[:last]
			}
		}
		if isExpression && len(*v.Referrers()) == 1 && !w.isLocal(v) {
			waiting = append(waiting, tree{v, size})
		} else {
			waiting = nil
		}
	}
}

// fusible returns the operands that an instruction can take as expressions, in
// the order in which it evaluates them.
func (w *weaver) fusible(instr ssa.Instruction, isExpression bool) (operands []ssa.Value) {
	switch i := instr.(type) {
	case *ssa.Store:
		switch {
		case node.KindOf(w.hostOf(i.Val)) == nil:
			return []ssa.Value{i.Addr}
		case w.valueFirst[i]:
			return []ssa.Value{i.Val, i.Addr}
		}
		return []ssa.Value{i.Addr, i.Val}
	case *ssa.UnOp:
		isExpression = i.Op != token.ARROW
	case *ssa.If, *ssa.Return:
		isExpression = true
	}
	if isExpression {
		for _, operand := range instr.Operands(nil) {
			operands = append(operands, *operand)
		}
	}
	return operands
}

// maxLocal is the size of the largest variable that lies among the registers.
const maxLocal = 1024

func isAlloc(v ssa.Value) bool { _, ok := v.(*ssa.Alloc); return ok }

// isLocal reports whether v is the address of a variable that cannot outlive the
// call, or of a field of one.
func (w *weaver) isLocal(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return !blankField(v) && w.isLocal(v.X)
	case *ssa.Alloc:
		_, isResult := w.resultOf[v]
		return (!v.Heap || onlyAppended(v)) && !isResult && w.host(pointee(v.Type())).Size() <= maxLocal
	}
	return false
}

// onlyAppended reports whether an array holds the arguments of append.
func onlyAppended(array *ssa.Alloc) bool {
	if array.Comment != "varargs" {
		return false
	}
	for _, use := range *array.Referrers() {
		switch use := use.(type) {
		case *ssa.IndexAddr:
			if store, ok := soleUse(use).(*ssa.Store); !ok || store.Addr != use {
				return false
			}
		case *ssa.Slice:
			if call, ok := soleUse(use).(*ssa.Call); !ok || builtinName(call) != "append" || call.Call.Args[0] == use {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func soleUse(v ssa.Value) ssa.Instruction {
	if uses := *v.Referrers(); len(uses) == 1 {
		return uses[0]
	}
	return nil
}

// local places v among the registers if it can lie there.
func (w *weaver) local(v ssa.Value) bool {
	if !w.isLocal(v) {
		return false
	}
	if field, ok := v.(*ssa.FieldAddr); ok {
		w.locals[v] = w.locals[field.X] + w.fieldOffset(field)
		return true
	}
	r := w.add(w.host(pointee(v.Type())))
	w.locals[v] = r.offset
	w.emit(node.Clear(r.host, r.offset))
	return true
}
