package closure

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/closure/node"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

// expression returns the builder of an instruction's value, if that can be
// computed on typed operands.
func (g *generator) expression(instr ssa.Instruction) func() node.Expr {
	v, ok := instr.(ssa.Value)
	if !ok || ir.MadeSlice(v) {
		return nil
	}
	if _, isTuple := v.Type().(*types.Tuple); isTuple || node.KindOf(g.HostOf(v)) == nil {
		return nil
	}
	host := g.HostOf(v)
	kind := node.KindOf(host)
	switch i := instr.(type) {
	case *ssa.BinOp:
		return g.binary(i)
	case *ssa.UnOp:
		switch i.Op {
		case token.ARROW:
			return nil
		case token.MUL:
			return func() node.Expr {
				if offset, ok := g.locals[i.X]; ok {
					return kind.Read(offset)
				}
				return kind.Load(g.operand(i.X), g.Site())
			}
		}
		return func() node.Expr { return kind.Unary(i.Op, g.operand(i.X)) }
	case *ssa.Convert:
		if erase.IsNumber(g.HostOf(i.X)) && erase.IsNumber(host) {
			return func() node.Expr { return g.converted(i.X, host.Kind()).Expr }
		}
	case *ssa.ChangeType:
		return func() node.Expr { return g.asExpr(i.X) }
	case *ssa.Alloc:
		if variable := g.Host(ir.Pointee(i.Type())); variable.Size() < ops.LargeVariable {
			return func() node.Expr { return node.New(variable) }
		}
	case *ssa.FieldAddr:
		if !ir.BlankField(i) {
			return func() node.Expr {
				return node.Field(g.operand(i.X), g.FieldOffset(i), g.Site())
			}
		}
	case *ssa.Field:
		return func() node.Expr { return kind.Read(g.register(i.X).Offset + g.OffsetOf(i.X.Type(), i.Field)) }
	case *ssa.IndexAddr:
		if g.fitsInt(i.Index) {
			return func() node.Expr { return g.element(i.X, g.operand(i.X), i.Index) }
		}
	case *ssa.Index:
		if g.fitsInt(i.Index) && g.HostOf(i.X).Kind() == reflect.Array {
			return func() node.Expr { return kind.Load(node.Operand{Expr: g.registerElement(i)}, nil) }
		}
	case *ssa.Slice:
		if isAlloc(i.X) && !ir.MadeSlice(i.X) && i.Low == nil && i.High == nil && i.Max == nil {
			return func() node.Expr { return node.Whole(g.operand(i.X), g.Host(ir.Pointee(i.X.Type())).Len()) }
		}
	case *ssa.Call:
		return g.callExpression(i)
	}
	return nil
}

func (g *generator) asExpr(v ssa.Value) node.Expr {
	x := g.operand(v)
	if x.Expr != nil {
		return x.Expr
	}
	return node.KindOf(g.HostOf(v)).Read(x.Offset)
}

func (g *generator) converted(v ssa.Value, to reflect.Kind) node.Operand {
	return node.Operand{Expr: node.KindOf(g.HostOf(v)).Convert(to, g.operand(v))}
}

func (g *generator) binary(i *ssa.BinOp) func() node.Expr {
	host := g.HostOf(i.X)
	kind := node.KindOf(host)
	if kind == nil || host.Kind() == reflect.Slice {
		return nil
	}
	return func() node.Expr {
		y := g.operand(i.Y)
		if g.HostOf(i).Kind() == reflect.Float64 {
			if m, ok := g.product(i.X); ok {
				return m.Before(i.Op, y)
			} else if m, ok := g.product(i.Y); ok {
				return m.After(i.Op, g.operand(i.X))
			}
		}
		if i.Op == token.SHL || i.Op == token.SHR {
			if y = g.converted(i.Y, reflect.Uint64); g.HostOf(i.Y).Kind() <= reflect.Int64 {
				y.Expr = node.Count(g.converted(i.Y, reflect.Int64), g.Site())
			}
		}
		return kind.Binary(i.Op, g.operand(i.X), y, g.Site())
	}
}

// product recognises a fused product of two registers.
func (g *generator) product(v ssa.Value) (node.Product, bool) {
	i, ok := v.(*ssa.BinOp)
	if !ok || i.Op != token.MUL || !g.fused[v] || g.fused[i.X] || g.fused[i.Y] {
		return node.Product{}, false
	}
	return node.Product{A: g.register(i.X).Offset, B: g.register(i.Y).Offset}, true
}

// fitsInt reports whether every value of an index's type is an int.
func (g *generator) fitsInt(index ssa.Value) bool {
	host := g.HostOf(index)
	return host.Kind() <= reflect.Int64 || host.Size() < reflect.TypeFor[int]().Size()
}

// element returns the address of an element of the slice or array that x has
// the type of, or points to.
func (g *generator) element(x ssa.Value, sequence node.Operand, index ssa.Value) node.Expr {
	i := g.operand(index)
	if g.HostOf(index).Kind() != reflect.Int {
		i = g.converted(index, reflect.Int)
	}
	t := x.Type()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	host := g.Host(t.Underlying())
	if host.Kind() == reflect.Slice {
		return node.SliceElement(sequence, i, host.Elem().Size(), g.Site())
	}
	return node.ArrayElement(sequence, i, host.Len(), host.Elem().Size(), g.Site())
}

func (g *generator) registerElement(i *ssa.Index) node.Expr {
	return g.element(i.X, node.Operand{Expr: node.Address(g.register(i.X).Offset)}, i.Index)
}

func (g *generator) callExpression(i *ssa.Call) func() node.Expr {
	args := i.Call.Args
	switch name := ir.BuiltinName(i); name {
	case "":
	case "len", "cap":
		if g.HostOf(args[0]).Kind() == reflect.Slice {
			return func() node.Expr { return node.Len(g.operand(args[0]), name == "cap") }
		}
	case "min", "max":
		if erase.IsNumber(g.HostOf(i)) {
			return func() node.Expr {
				best := g.asExpr(args[0])
				for _, v := range args[1:] {
					best = node.KindOf(g.HostOf(i)).Extreme(name == "min", node.Operand{Expr: best}, g.operand(v))
				}
				return best
			}
		}
	}
	fn, ok := i.Call.Value.(*ssa.Function)
	if !ok || ir.HasSource(fn) {
		return nil
	}
	target := g.Callee(fn)
	if !target.Plain.IsValid() || node.Caller(target.Plain.Type()) == nil {
		return nil
	}
	return func() node.Expr {
		call := node.Compiled{Func: node.Operand{Offset: g.layout.Hold(target.Plain).Offset}}
		call.Site, call.Quiet = g.Site(), fn.Object().Pkg().Path() == "math"
		for _, v := range args {
			call.Args = append(call.Args, g.operand(v))
		}
		return node.Caller(target.Plain.Type())(call)
	}
}

// statement emits an instruction that is no expression without reflection, if
// it can.
func (g *generator) statement(instr ssa.Instruction) bool {
	copyTo := func(v ssa.Value, source node.Expr) {
		r := g.register(v)
		g.emit(node.Copy(r.Type, node.Address(r.Offset), source))
	}
	switch i := instr.(type) {
	case *ssa.Store:
		host := g.HostOf(i.Val)
		if offset, ok := g.locals[i.Addr]; ok {
			g.assign(host, offset, g.operand(i.Val))
		} else if kind := node.KindOf(host); kind != nil {
			g.emit(kind.Store(g.operand(i.Addr), g.operand(i.Val), g.valueFirst[i], g.Site()))
		} else {
			g.emit(node.Copy(host, node.Field(g.operand(i.Addr), 0, g.Site()), node.Address(g.register(i.Val).Offset)))
		}
	case *ssa.UnOp:
		if i.Op != token.MUL {
			return false
		}
		if offset, ok := g.locals[i.X]; ok {
			g.emit(node.Move(g.HostOf(i), g.register(i).Offset, offset))
		} else if source := node.Field(g.operand(i.X), 0, g.Site()); len(*i.Referrers()) > 0 {
			copyTo(i, source)
		} else { // A range over the indices of an array needs no copy of it.
			address := g.layout.Add(g.HostOf(i.X))
			g.assign(address.Type, address.Offset, node.Operand{Expr: source})
		}
	case *ssa.Field:
		g.emit(node.Move(g.HostOf(i), g.register(i).Offset, g.register(i.X).Offset+g.OffsetOf(i.X.Type(), i.Field)))
	case *ssa.Index:
		if !g.fitsInt(i.Index) || g.HostOf(i.X).Kind() != reflect.Array {
			return false
		}
		copyTo(i, g.registerElement(i))
	case *ssa.Call:
		return g.callStatement(i)
	default:
		return false
	}
	return true
}

func (g *generator) callStatement(i *ssa.Call) bool {
	args := i.Call.Args
	if name := ir.BuiltinName(i); name == "append" && g.HostOf(args[1]).Kind() == reflect.Slice {
		g.emit(node.AppendOne(g.register(i).Offset, g.register(args[0]).Offset, g.register(args[1]).Offset,
			g.Host(i.Type().Underlying()).Elem(), g.general(i)))
		return true
	} else if name != "" {
		return false
	}
	call := node.Call{Site: g.Site()}
	fn, static := i.Call.Value.(*ssa.Function)
	if static && !ir.HasSource(fn) {
		return false
	}
	var in []machine.Register
	var hosts []reflect.Type
	for _, v := range args {
		in, hosts = append(in, g.register(v)), append(hosts, g.HostOf(v))
	}
	call.General = g.general(i)
	if static {
		call.Func = g.Callee(fn).Func
	} else {
		value := g.register(i.Call.Value)
		call.Value, call.ValueOffset = value.Field, value.Offset
		if caller := node.Caller(value.Type); caller != nil { // such as math.Cos in a variable
			call.General = g.callValue(caller, value, in, g.register(i))
		}
	}
	callee := machine.NewLayout(g.Results(i), hosts)
	transfers := func(caller, callee []machine.Register) (all []node.Transfer) {
		for k, r := range caller {
			all = append(all, node.Transfer{Caller: r.Offset, Callee: callee[k].Offset, Move: node.Mover(r.Type)})
		}
		return all
	}
	call.Args, call.Results, call.Memo = transfers(in, callee.Params), transfers(g.parts(i), callee.Results), g.layout.Add(node.CallMemoType).Offset
	g.traits.Leaf = false
	g.emit(call.Stmt())
	return true
}

func (g *generator) callValue(caller func(node.Compiled) node.Expr, function machine.Register, args []machine.Register, result machine.Register) node.Stmt {
	call := node.Compiled{Func: node.Operand{Offset: function.Offset}, Site: g.Site()}
	for _, r := range args {
		call.Args = append(call.Args, node.Operand{Offset: r.Offset})
	}
	return node.KindOf(result.Type).Assign(result.Offset, node.Operand{Expr: caller(call)})
}
