package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/rewrite"
)

// A call by name is bound late: it runs the latest definition of a function. A
// function that is taken as a value is bound early: it is pinned to the definition
// that it had. So a value holds a function of its own. That shares the code of the
// named one until the name is defined again, and is then compiled from the old
// declaration, in a scope where its own name still means itself.

// pin returns the function that is pinned to f's definition d.
func (f *function) pin(d *decl) *function {
	if d == nil || d.kind < funcKind {
		return f
	}
	if f.pinned == nil || f.pinned.declaration != d {
		from := origin{decl: d}
		if f.origin != nil { // An instance of a generic function is compiled where it is used.
			from = *f.origin
		}
		from.pinned = append(slices.Clip(from.pinned), d)
		k := f.session.newFunction(f.key)
		k.name, k.receiver, k.receiverKey, k.pos = f.name, f.receiver, f.receiverKey, d.pos
		k.origin, k.byName, k.declaration, f.pinned = &from, f, d, k
	}
	return f.pinned
}

// pinCurrent is pin for running code, which knows only that f is a method of a value.
func (f *function) pinCurrent() *machine.Func {
	f.session.mu.Lock()
	defer f.session.mu.Unlock()
	if f.declaration != nil {
		return f.pin(f.declaration).Func
	}
	return f.pin(f.definition(f.session.names)).Func
}

// sharesCode reports whether f is pinned, and its definition is still the one that
// calls by name run. The values of a type that has changed keep its methods anyway.
func (f *function) sharesCode() bool {
	named := f.byName
	return named != nil && (f.definition(f.session.names) == f.declaration || named.declaration == f.declaration && named.ofEarlierType())
}

// declarationOf returns the declaration of a function or a method of this check.
// It returns nil for any other function.
func (u *unit) declarationOf(f *types.Func) *decl {
	switch {
	case f == nil || f.Pkg() != u.pkg:
		return nil
	case f.Signature().Recv() == nil:
		return u.scope.lookup(f.Name())
	case types.IsInterface(f.Signature().Recv().Type()):
		return nil
	}
	return u.scope.methodsOf(ir.Receiver(f.Signature()).Obj().Name())[f.Name()]
}

// sourceOf is declarationOf for the function or its instance, but not for its wrappers.
func (u *unit) sourceOf(fn *ssa.Function) *decl {
	if f, ok := fn.Object().(*types.Func); ok && (fn.Blocks == nil || fn.Syntax() != nil) {
		return u.declarationOf(f)
	}
	return nil
}

// Value implements lower.Linker.
func (u *unit) Value(fn *ssa.Function) *machine.Func {
	named := u.Function(fn)
	if d := u.sourceOf(fn); d != nil && !slices.Contains(u.pinned, d) {
		return u.functions[fn].pin(d).Func
	}
	return named
}

// rewriteFiles lets the code read each function that it takes as a value from a
// hidden variable. So even a call that is under way takes the definition of the
// moment, and g := U; g() does not become a call of U by name.
func (u *unit) rewriteFiles() {
	variables := map[*types.Func]*types.Var{}
	declared := &ast.GenDecl{Tok: token.VAR}
	rewrite.Files(u.files, u.pkg, u.info, func(f *types.Func) *types.Var {
		if variables[f] == nil && !slices.Contains(u.pinned, u.declarationOf(f)) {
			name := ast.NewIdent(ir.HiddenPrefix + "value " + f.Name())
			v := types.NewVar(f.Pos(), u.pkg, name.Name, f.Type())
			variables[f], u.info.Defs[name], u.values[v] = v, v, f
			declared.Specs = append(declared.Specs, &ast.ValueSpec{Names: []*ast.Ident{name}})
		}
		return variables[f]
	})
	u.addFile(declared)
}

// storeValues brings the hidden variables of the unit's functions up to date.
func (u *unit) storeValues() {
	for fn, f := range u.functions {
		if !f.variable.IsValid() {
			continue
		}
		if pinned := f.pin(u.sourceOf(fn)); pinned != f.stored {
			f.stored = pinned
			f.variable.Elem().Set(pinned.NewClosure(f.variable.Type().Elem(), nil))
		}
	}
}

// methodValueTypes names the notebook's types whose methods fn takes as values.
func (u *unit) methodValueTypes(fn *ssa.Function) (names []string) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if closure, ok := instr.(*ssa.MakeClosure); ok {
				method, _ := closure.Fn.(*ssa.Function).Object().(*types.Func)
				if d := u.declarationOf(method); d != nil {
					names = append(names, d.receiver)
				}
			}
		}
	}
	return names
}
