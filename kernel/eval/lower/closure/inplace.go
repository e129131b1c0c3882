package closure

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/lower/closure/node"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/mistake"
)

// The instructions here are common in loops. They work on the registers in
// place, because most of the cost of an Op is in its lists of values.

func (g *generator) lookupStatement(i *ssa.Lookup) node.Stmt {
	access, site := g.MapAccess(i.X), g.Site()
	m, key, results := g.register(i.X).Field, g.register(i.Index).Field, g.parts(i)
	return func(p node.P) {
		h := (*machine.Header)(p)
		h.Frame.Site = site
		v, found := access.Get(h.Fields.Field(m), h.Fields.Field(key))
		if h.Fields.Field(results[0].Field).Set(machine.Fit(v, results[0].Type)); len(results) > 1 {
			*(*bool)(unsafe.Add(p, results[1].Offset)) = found
		}
	}
}

func (g *generator) updateStatement(i *ssa.MapUpdate) node.Stmt {
	access, site := g.MapAccess(i.Map), g.Site()
	m, key, value := g.register(i.Map).Field, g.register(i.Key).Field, g.register(i.Value).Field
	return func(p node.P) {
		h := (*machine.Header)(p)
		h.Frame.Site = site
		access.Set(h.Fields.Field(m), h.Fields.Field(key), h.Fields.Field(value))
	}
}

// comparisonStatement covers a comparison with nil, and one of structs or arrays
// that reflect compares as Go does. It returns nil for any other.
func (g *generator) comparisonStatement(i *ssa.BinOp) node.Stmt {
	x, y, result, equal := g.register(i.X), g.register(i.Y), g.register(i).Offset, i.Op == token.EQL
	if c, ok := i.Y.(*ssa.Const); ok && c.IsNil() {
		return func(p node.P) { // A slice or an interface is nil if its first word is.
			*(*bool)(unsafe.Add(p, result)) = (*(*node.P)(unsafe.Add(p, x.Offset)) == nil) == equal
		}
	}
	if x.Type != y.Type || !onlyNumbers(i.X.Type()) {
		return nil
	}
	return func(p node.P) {
		fields := (*machine.Header)(p).Fields
		*(*bool)(unsafe.Add(p, result)) = fields.Field(x.Field).Equal(fields.Field(y.Field)) == equal
	}
}

func onlyNumbers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return !slices.ContainsFunc(erase.Components(u), func(part types.Type) bool { return !onlyNumbers(part) })
	}
	return ir.IsKind(t, types.IsNumeric|types.IsBoolean)
}

// sliceStatement covers s[low:high] on a slice. It returns nil for any other.
func (g *generator) sliceStatement(i *ssa.Slice) node.Stmt {
	slice, ok := i.X.Type().Underlying().(*types.Slice)
	if !ok || i.Max != nil {
		return nil
	}
	s := g.register(i.X).Offset
	bounds := []uintptr{g.layout.Hold(reflect.ValueOf(0)).Offset, s + unsafe.Offsetof(node.Slice{}.Len)}
	for k, bound := range []ssa.Value{i.Low, i.High} {
		if bound == nil {
			continue
		}
		if g.HostOf(bound).Kind() != reflect.Int {
			return nil
		}
		bounds[k] = g.register(bound).Offset
	}
	return node.Reslice(g.register(i).Offset, s, bounds[0], bounds[1], g.Host(slice.Elem()).Size(), g.general(i))
}

// invokeStatement calls a method through an interface, and enters its routine
// if it has one.
func (g *generator) invokeStatement(i *ssa.Call) node.Stmt {
	method, general, site, value := g.Invoked(i.Common()), g.general(i), g.Site(), g.register(i.Call.Value).Field
	var args, results []node.Transfer
	for _, v := range i.Call.Args { // Their places in the callee depend on its receiver.
		r := g.register(v)
		args = append(args, node.Transfer{Caller: r.Offset, Move: node.Mover(r.Type)})
	}
	out := machine.NewLayout(g.Results(i), nil).Results
	for k, r := range g.parts(i) {
		results = append(results, node.Transfer{Caller: r.Offset, Callee: out[k].Offset, Move: node.Mover(r.Type)})
	}
	g.traits.Leaf = false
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
		first := h.Fields.Field(r.Params[0].Field)
		first.Set(machine.Fit(receiver, first.Type()))
		for k, x := range args {
			x.Move(machine.Address(h.Fields.Field(r.Params[1+k].Field)), unsafe.Add(p, x.Caller))
		}
		t.Enter(code, h)
		for _, x := range results {
			x.Move(unsafe.Add(p, x.Caller), unsafe.Add(node.P(h), x.Callee))
		}
		h.Release()
	}
}

// common returns the statement for such an instruction, or nil.
func (g *generator) common(instr ssa.Instruction) node.Stmt {
	switch i := instr.(type) {
	case *ssa.Lookup:
		return g.lookupStatement(i)
	case *ssa.MapUpdate:
		return g.updateStatement(i)
	case *ssa.BinOp:
		return g.comparisonStatement(i)
	case *ssa.Slice:
		return g.sliceStatement(i)
	case *ssa.Call:
		if i.Call.IsInvoke() {
			return g.invokeStatement(i)
		}
	}
	return nil
}

// droppingStatement is a call that drops an error, in which the call keeps its fast form.
func (g *generator) droppingStatement(i *ssa.Call) {
	results := g.parts(i)
	mark, last, check := g.layout.Add(reflect.TypeFor[uint64]()).Offset, results[len(results)-1].Field, g.DroppedCheck()
	g.traits.Leaf = false
	g.emit(func(p node.P) { *(*uint64)(unsafe.Add(p, mark)) = mistake.Now() })
	g.emitStatement(i)
	g.emit(func(p node.P) {
		if before := *(*uint64)(unsafe.Add(p, mark)); before != mistake.Now() {
			h := (*machine.Header)(p)
			check(h.Frame, before, h.Fields.Field(last))
		}
	})
}
