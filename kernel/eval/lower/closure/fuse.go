package closure

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/closure/node"
	"metrolab/kernel/eval/lower/ir"
)

// maxTree bounds the instructions in one expression, and so the stack it needs.
const maxTree = 32

// fuse picks the values of a block that are computed inside their one use
// instead of in a register. The instructions of such a tree are consecutive, so
// effects and panics keep their order.
func (g *generator) fuse(b *ssa.BasicBlock) {
	type tree struct {
		root ssa.Value
		size int
	}
	var waiting []tree
	for k, instr := range b.Instrs {
		v, _ := instr.(ssa.Value)
		if store, ok := instr.(*ssa.Store); ok && k > 0 {
			if previous, _ := b.Instrs[k-1].(ssa.Value); previous == store.Addr {
				g.valueFirst[store] = true
			}
		}
		if _, free := instr.(*ssa.Extract); free || v != nil && g.isLocal(v) && !isAlloc(v) {
			continue
		}
		size, isExpression := 1, g.expression(instr) != nil
		for _, operand := range slices.Backward(g.fusible(instr, isExpression)) {
			if last := len(waiting) - 1; last >= 0 && waiting[last].root == operand && size+waiting[last].size <= maxTree {
				g.fused[operand], size, waiting = true, size+waiting[last].size, waiting[:last]
			}
		}
		if isExpression && len(*v.Referrers()) == 1 && !g.isLocal(v) {
			waiting = append(waiting, tree{v, size})
		} else {
			waiting = nil
		}
	}
}

// fusible returns the operands that an instruction can take as expressions, in
// the order in which it evaluates them.
func (g *generator) fusible(instr ssa.Instruction, isExpression bool) (operands []ssa.Value) {
	switch i := instr.(type) {
	case *ssa.Store:
		switch {
		case node.KindOf(g.HostOf(i.Val)) == nil:
			return []ssa.Value{i.Addr}
		case g.valueFirst[i]:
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
func (g *generator) isLocal(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return !ir.BlankField(v) && g.isLocal(v.X)
	case *ssa.Alloc:
		_, isResult := g.resultOf[v]
		return (!v.Heap || onlyAppended(v)) && !isResult && g.Host(ir.Pointee(v.Type())).Size() <= maxLocal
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
			if store, ok := ir.SoleUse(use).(*ssa.Store); !ok || store.Addr != use {
				return false
			}
		case *ssa.Slice:
			if call, ok := ir.SoleUse(use).(*ssa.Call); !ok || ir.BuiltinName(call) != "append" || call.Call.Args[0] == use {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// local places v among the registers if it can lie there.
func (g *generator) local(v ssa.Value) bool {
	if !g.isLocal(v) {
		return false
	}
	if field, ok := v.(*ssa.FieldAddr); ok {
		g.locals[v] = g.locals[field.X] + g.FieldOffset(field)
		return true
	}
	r := g.layout.Add(g.Host(ir.Pointee(v.Type())))
	g.locals[v] = r.Offset
	g.emit(node.Clear(r.Type, r.Offset))
	return true
}
