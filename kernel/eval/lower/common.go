package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/lower/node"
	"metrolab/kernel/eval/machine"
)

// The instructions here are common in loops. They work on the registers in
// place, because most of the cost of an Op is in its lists of values.

func (w *weaver) lookupStatement(i *ssa.Lookup) node.Stmt {
	access, site := w.mapAccess(i.X), w.site()
	m, key, results := w.register(i.X).field, w.register(i.Index).field, w.parts(i)
	return func(p node.P) {
		h := (*machine.Header)(p)
		h.Frame.Site = site
		v, found := access.get(h.Fields.Field(m), h.Fields.Field(key))
		if h.Fields.Field(results[0].field).Set(machine.Fit(v, results[0].host)); len(results) > 1 {
			*(*bool)(unsafe.Add(p, results[1].offset)) = found
		}
	}
}

func (w *weaver) updateStatement(i *ssa.MapUpdate) node.Stmt {
	access, site := w.mapAccess(i.Map), w.site()
	m, key, value := w.register(i.Map).field, w.register(i.Key).field, w.register(i.Value).field
	return func(p node.P) {
		h := (*machine.Header)(p)
		h.Frame.Site = site
		access.set(h.Fields.Field(m), h.Fields.Field(key), h.Fields.Field(value))
	}
}

// comparisonStatement covers a comparison with nil, and one of structs or arrays
// that reflect compares as Go does. It returns nil for any other.
func (w *weaver) comparisonStatement(i *ssa.BinOp) node.Stmt {
	x, y, result, equal := w.register(i.X), w.register(i.Y), w.register(i).offset, i.Op == token.EQL
	if c, ok := i.Y.(*ssa.Const); ok && c.IsNil() {
		return func(p node.P) { // A slice or an interface is nil if its first word is.
			*(*bool)(unsafe.Add(p, result)) = (*(*node.P)(unsafe.Add(p, x.offset)) == nil) == equal
		}
	}
	if x.host != y.host || !onlyNumbers(i.X.Type()) {
		return nil
	}
	return func(p node.P) {
		fields := (*machine.Header)(p).Fields
		*(*bool)(unsafe.Add(p, result)) = fields.Field(x.field).Equal(fields.Field(y.field)) == equal
	}
}

func onlyNumbers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return !slices.ContainsFunc(Components(u), func(part types.Type) bool { return !onlyNumbers(part) })
	}
	return isKind(t, types.IsNumeric|types.IsBoolean)
}

// sliceStatement covers s[low:high] on a slice. It returns nil for any other.
func (w *weaver) sliceStatement(i *ssa.Slice) node.Stmt {
	slice, ok := i.X.Type().Underlying().(*types.Slice)
	if !ok || i.Max != nil {
		return nil
	}
	s := w.register(i.X).offset
	bounds := []uintptr{w.hold(reflect.ValueOf(0)).offset, s + unsafe.Offsetof(node.Slice{}.Len)}
	for k, bound := range []ssa.Value{i.Low, i.High} {
		if bound == nil {
			continue
		}
		if w.hostOf(bound).Kind() != reflect.Int {
			return nil
		}
		bounds[k] = w.register(bound).offset
	}
	return node.Reslice(w.register(i).offset, s, bounds[0], bounds[1], w.host(slice.Elem()).Size(), w.general(i))
}

// invokeStatement calls a method through an interface, and enters its routine
// if it has one.
func (w *weaver) invokeStatement(i *ssa.Call) node.Stmt {
	method, general, site, value := w.invoked(i.Common()), w.general(i), w.site(), w.register(i.Call.Value).field
	var args, results []node.Transfer
	for _, v := range i.Call.Args { // Their places in the callee depend on its receiver.
		r := w.register(v)
		args = append(args, node.Transfer{Caller: r.offset, Move: node.Mover(r.host)})
	}
	out, _ := new(layout).begin(w.results(i), nil)
	for k, r := range w.parts(i) {
		results = append(results, node.Transfer{Caller: r.offset, Callee: out[k].offset, Move: node.Mover(r.host)})
	}
	w.routine.Leaf = false
	return func(p node.P) {
		caller := (*machine.Header)(p)
		caller.Frame.Site = site
		f, receiver := dyn.Direct(caller.Fields.Field(value).Interface(), method)
		if f == nil {
			general(p)
			return
		}
		t := caller.Frame.Thread
		code := f.Code(t).AtDepthOf(t)
		r := code.Routine
		if r == nil || r.Defers {
			general(p)
			return
		}
		h := r.Acquire()
		first := h.Fields.Field(r.Params[0])
		first.Set(machine.Fit(receiver, first.Type()))
		for k, x := range args {
			x.Move(machine.Address(h.Fields.Field(r.Params[1+k])), unsafe.Add(p, x.Caller))
		}
		t.Enter(code, h)
		for _, x := range results {
			x.Move(unsafe.Add(p, x.Caller), unsafe.Add(node.P(h), x.Callee))
		}
		h.Release()
	}
}

// common returns the statement for such an instruction, or nil.
func (w *weaver) common(instr ssa.Instruction) node.Stmt {
	switch i := instr.(type) {
	case *ssa.Lookup:
		return w.lookupStatement(i)
	case *ssa.MapUpdate:
		return w.updateStatement(i)
	case *ssa.BinOp:
		return w.comparisonStatement(i)
	case *ssa.Slice:
		return w.sliceStatement(i)
	case *ssa.Call:
		if i.Call.IsInvoke() {
			return w.invokeStatement(i)
		}
	}
	return nil
}
