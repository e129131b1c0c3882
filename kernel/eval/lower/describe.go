package lower

import (
	"go/types"
	"reflect"

	"metrolab/kernel/eval/dyn"
)

// describe returns the run-time description of t.
func (p *Program) describe(t types.Type) *dyn.Type {
	t = types.Unalias(t)
	if native(t) {
		return dyn.Of(p.host(t))
	}
	if pointer, ok := t.(*types.Pointer); ok {
		return p.describe(pointer.Elem()).Pointer()
	}
	if d, ok := p.described.At(t).(*dyn.Type); ok {
		return d
	}
	d := p.Universe.Intern(p.Key(t), p.typeString(t), p.host(t), types.Comparable(t), func() dyn.Parts { return p.parts(t) })
	if p.described.Set(t, d) == nil {
		p.parts(t) // The types inside a known type may have new methods too.
		if named, ok := t.(*types.Named); ok {
			p.collectMethods(named, d)
		}
	}
	return d
}

func (p *Program) parts(t types.Type) (parts dyn.Parts) {
	_, parts.Named = t.(*types.Named)
	switch u := t.Underlying().(type) {
	case *types.Map:
		parts.Key, parts.Elem = p.describe(u.Key()), p.describe(u.Elem())
	case interface{ Elem() types.Type }:
		parts.Elem = p.describe(u.Elem())
	case *types.Struct:
		for i := range u.NumFields() {
			f := u.Field(i)
			parts.Fields = append(parts.Fields, dyn.Field{
				Name: f.Name(), Tag: reflect.StructTag(u.Tag(i)), Embedded: f.Embedded(), Exported: f.Exported(),
				Type: p.describe(f.Type()), Offset: p.host(t).Field(i).Offset,
			})
		}
	case *types.Interface:
		for m := range u.Methods() {
			parts.Interface = append(parts.Interface, dyn.Signature{Name: m.Name(), Type: p.describe(withoutReceiver(m.Signature()))})
		}
	}
	return parts
}

func withoutReceiver(s *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, s.Params(), s.Results(), s.Variadic())
}

// collectMethods prepares the method table of a named type. A definition that
// has been replaced keeps the table that it had.
func (p *Program) collectMethods(t *types.Named, d *dyn.Type) {
	prog := p.Package.Prog
	if pkg := t.Obj().Pkg(); pkg == nil || pkg.Path() == CellPath && pkg != p.Package.Pkg || types.IsInterface(t) {
		return
	}
	table := map[string]*dyn.Method{}
	for m := range t.Methods() {
		var receiver types.Type = t
		_, pointer := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
		if pointer {
			receiver = types.NewPointer(t)
		}
		if m.Name() == "_" || Hidden(m.Name()) {
			continue
		}
		fn := prog.LookupMethod(receiver, m.Pkg(), m.Name())
		if hasSource(fn) {
			table[m.Name()] = &dyn.Method{Type: p.describe(withoutReceiver(m.Signature())), Pointer: pointer, Func: p.Linker.Function(fn)}
		}
	}
	if p.tables == nil {
		p.tables = map[*dyn.Type]map[string]*dyn.Method{}
	}
	p.tables[d] = table
	if t.Obj().Parent() != p.Package.Pkg.Scope() {
		return
	}
	for _, name := range p.Linker.BrokenMethods(t.Obj().Name()) {
		if old := d.Declared(name); old != nil { // It says what is wrong when it is called.
			table[name] = old
		}
	}
	if len(table) > 0 || t.TypeArgs().Len() > 0 {
		p.withMethods = append(p.withMethods, t)
	}
}
