package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/node"
)

func builtinName(call *ssa.Call) string {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// expression returns the builder of an instruction's value, if that can be
// computed on typed operands.
func (w *weaver) expression(instr ssa.Instruction) func() node.Expr {
	v, ok := instr.(ssa.Value)
	if !ok || madeSlice(v) {
		return nil
	}
	if _, isTuple := v.Type().(*types.Tuple); isTuple || node.KindOf(w.hostOf(v)) == nil {
		return nil
	}
	host := w.hostOf(v)
	kind := node.KindOf(host)
	switch i := instr.(type) {
	case *ssa.BinOp:
		return w.binary(i)
	case *ssa.UnOp:
		switch i.Op {
		case token.ARROW:
			return nil
		case token.MUL:
			return func() node.Expr {
				if offset, ok := w.locals[i.X]; ok {
					return kind.Read(offset)
				}
				return kind.Load(w.operand(i.X), w.site())
			}
		}
		return func() node.Expr { return kind.Unary(i.Op, w.operand(i.X)) }
	case *ssa.Convert:
		if isNumber(w.hostOf(i.X)) && isNumber(host) {
			return func() node.Expr { return w.converted(i.X, host.Kind()).Expr }
		}
	case *ssa.ChangeType:
		return func() node.Expr { return w.asExpr(i.X) }
	case *ssa.Alloc:
		if variable := w.host(pointee(i.Type())); variable.Size() < largeVariable {
			return func() node.Expr { return node.New(variable) }
		}
	case *ssa.FieldAddr:
		if !blankField(i) {
			return func() node.Expr {
				return node.Field(w.operand(i.X), w.fieldOffset(i), w.site())
			}
		}
	case *ssa.Field:
		return func() node.Expr { return kind.Read(w.register(i.X).offset + w.offsetOf(i.X.Type(), i.Field)) }
	case *ssa.IndexAddr:
		if w.fitsInt(i.Index) {
			return func() node.Expr { return w.element(i.X, w.operand(i.X), i.Index) }
		}
	case *ssa.Index:
		if w.fitsInt(i.Index) && w.hostOf(i.X).Kind() == reflect.Array {
			return func() node.Expr { return kind.Load(node.Operand{Expr: w.registerElement(i)}, nil) }
		}
	case *ssa.Slice:
		if isAlloc(i.X) && !madeSlice(i.X) && i.Low == nil && i.High == nil && i.Max == nil {
			return func() node.Expr { return node.Whole(w.operand(i.X), w.host(pointee(i.X.Type())).Len()) }
		}
	case *ssa.Call:
		return w.callExpression(i)
	}
	return nil
}

func (w *weaver) asExpr(v ssa.Value) node.Expr {
	x := w.operand(v)
	if x.Expr != nil {
		return x.Expr
	}
	return node.KindOf(w.hostOf(v)).Read(x.Offset)
}

func (w *weaver) converted(v ssa.Value, to reflect.Kind) node.Operand {
	return node.Operand{Expr: node.KindOf(w.hostOf(v)).Convert(to, w.operand(v))}
}

func (w *weaver) binary(i *ssa.BinOp) func() node.Expr {
	host := w.hostOf(i.X)
	kind := node.KindOf(host)
	if kind == nil || host.Kind() == reflect.Slice {
		return nil
	}
	return func() node.Expr {
		y := w.operand(i.Y)
		if w.hostOf(i).Kind() == reflect.Float64 {
			if m, ok := w.product(i.X); ok {
				return m.Before(i.Op, y)
			} else if m, ok := w.product(i.Y); ok {
				return m.After(i.Op, w.operand(i.X))
			}
		}
		if i.Op == token.SHL || i.Op == token.SHR {
			if y = w.converted(i.Y, reflect.Uint64); w.hostOf(i.Y).Kind() <= reflect.Int64 {
				y.Expr = node.Count(w.converted(i.Y, reflect.Int64), w.site())
			}
		}
		return kind.Binary(i.Op, w.operand(i.X), y, w.site())
	}
}

// product recognises a fused product of two registers.
func (w *weaver) product(v ssa.Value) (node.Product, bool) {
	i, ok := v.(*ssa.BinOp)
	if !ok || i.Op != token.MUL || !w.fused[v] || w.fused[i.X] || w.fused[i.Y] {
		return node.Product{}, false
	}
	return node.Product{A: w.register(i.X).offset, B: w.register(i.Y).offset}, true
}

// fitsInt reports whether every value of an index's type is an int.
func (w *weaver) fitsInt(index ssa.Value) bool {
	host := w.hostOf(index)
	return host.Kind() <= reflect.Int64 || host.Size() < reflect.TypeFor[int]().Size()
}

// element returns the address of an element of the slice or array that x has
// the type of, or points to.
func (w *weaver) element(x ssa.Value, sequence node.Operand, index ssa.Value) node.Expr {
	i := w.operand(index)
	if w.hostOf(index).Kind() != reflect.Int {
		i = w.converted(index, reflect.Int)
	}
	t := x.Type()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	host := w.host(t.Underlying())
	if host.Kind() == reflect.Slice {
		return node.SliceElement(sequence, i, host.Elem().Size(), w.site())
	}
	return node.ArrayElement(sequence, i, host.Len(), host.Elem().Size(), w.site())
}

func (w *weaver) registerElement(i *ssa.Index) node.Expr {
	return w.element(i.X, node.Operand{Expr: node.Address(w.register(i.X).offset)}, i.Index)
}

func (w *weaver) callExpression(i *ssa.Call) func() node.Expr {
	args := i.Call.Args
	switch name := builtinName(i); name {
	case "":
	case "len", "cap":
		if w.hostOf(args[0]).Kind() == reflect.Slice {
			return func() node.Expr { return node.Len(w.operand(args[0]), name == "cap") }
		}
	case "min", "max":
		if isNumber(w.hostOf(i)) {
			return func() node.Expr {
				best := w.asExpr(args[0])
				for _, v := range args[1:] {
					best = node.KindOf(w.hostOf(i)).Extreme(name == "min", node.Operand{Expr: best}, w.operand(v))
				}
				return best
			}
		}
	}
	fn, ok := i.Call.Value.(*ssa.Function)
	if !ok || hasSource(fn) {
		return nil
	}
	target := w.function(fn)
	if !target.plain.IsValid() || node.Caller(target.plain.Type()) == nil {
		return nil
	}
	return func() node.Expr {
		call := node.Compiled{Func: node.Operand{Offset: w.hold(target.plain).offset}}
		call.Site, call.Quiet = w.site(), fn.Object().Pkg().Path() == "math"
		for _, v := range args {
			call.Args = append(call.Args, w.operand(v))
		}
		return node.Caller(target.plain.Type())(call)
	}
}

// statement emits an instruction that is no expression without reflection, if
// it can.
func (w *weaver) statement(instr ssa.Instruction) bool {
	copyTo := func(v ssa.Value, source node.Expr) {
		r := w.register(v)
		w.emit(node.Copy(r.host, node.Address(r.offset), source))
	}
	switch i := instr.(type) {
	case *ssa.Store:
		host := w.hostOf(i.Val)
		if offset, ok := w.locals[i.Addr]; ok {
			w.assign(host, offset, w.operand(i.Val))
		} else if kind := node.KindOf(host); kind != nil {
			w.emit(kind.Store(w.operand(i.Addr), w.operand(i.Val), w.valueFirst[i], w.site()))
		} else {
			w.emit(node.Copy(host, node.Field(w.operand(i.Addr), 0, w.site()), node.Address(w.register(i.Val).offset)))
		}
	case *ssa.UnOp:
		if i.Op != token.MUL {
			return false
		}
		if offset, ok := w.locals[i.X]; ok {
			w.emit(node.Move(w.hostOf(i), w.register(i).offset, offset))
		} else if source := node.Field(w.operand(i.X), 0, w.site()); len(*i.Referrers()) > 0 {
			copyTo(i, source)
		} else { // A range over the indices of an array needs no copy of it.
			address := w.add(w.hostOf(i.X))
			w.assign(address.host, address.offset, node.Operand{Expr: source})
		}
	case *ssa.Field:
		w.emit(node.Move(w.hostOf(i), w.register(i).offset, w.register(i.X).offset+w.offsetOf(i.X.Type(), i.Field)))
	case *ssa.Index:
		if !w.fitsInt(i.Index) || w.hostOf(i.X).Kind() != reflect.Array {
			return false
		}
		copyTo(i, w.registerElement(i))
	case *ssa.Call:
		return w.callStatement(i)
	default:
		return false
	}
	return true
}

func (w *weaver) callStatement(i *ssa.Call) bool {
	args := i.Call.Args
	if name := builtinName(i); name == "append" && w.hostOf(args[1]).Kind() == reflect.Slice {
		w.emit(node.AppendOne(w.register(i).offset, w.register(args[0]).offset, w.register(args[1]).offset,
			w.host(i.Type().Underlying()).Elem(), w.general(i)))
		return true
	} else if name != "" {
		return false
	}
	call := node.Call{Site: w.site()}
	fn, static := i.Call.Value.(*ssa.Function)
	if static && !hasSource(fn) {
		return false
	}
	var in []register
	var hosts []reflect.Type
	for _, v := range args {
		in, hosts = append(in, w.register(v)), append(hosts, w.hostOf(v))
	}
	call.General = w.general(i)
	if static {
		call.Func = w.function(fn).cell
	} else {
		value := w.register(i.Call.Value)
		call.Value, call.ValueOffset = value.field, value.offset
		if caller := node.Caller(value.host); caller != nil { // such as math.Cos in a variable
			call.General = w.callValue(caller, value, in, w.register(i))
		}
	}
	results, params := new(layout).begin(w.results(i), hosts)
	transfers := func(caller, callee []register) (all []node.Transfer) {
		for k, r := range caller {
			all = append(all, node.Transfer{Caller: r.offset, Callee: callee[k].offset, Move: node.Mover(r.host)})
		}
		return all
	}
	call.Args, call.Results, call.Memo = transfers(in, params), transfers(w.parts(i), results), w.add(node.CallMemoType).offset
	w.routine.Leaf = false
	w.emit(call.Stmt())
	return true
}

func (w *weaver) callValue(caller func(node.Compiled) node.Expr, function register, args []register, result register) node.Stmt {
	call := node.Compiled{Func: node.Operand{Offset: function.offset}, Site: w.site()}
	for _, r := range args {
		call.Args = append(call.Args, node.Operand{Offset: r.offset})
	}
	return node.KindOf(result.host).Assign(result.offset, node.Operand{Expr: caller(call)})
}
