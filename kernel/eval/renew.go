package eval

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"metrolab/kernel/eval/lower"
)

// A type gets its table of methods where code uses it. A value that only an
// interface holds is used nowhere by its type, so the session keeps the types that
// have had tables, and renews those that a cell's declarations affect.

// witnesses holds, for the name of a type, a hidden variable that points to each
// of its definitions and instances, by their keys.
type witnesses map[string]map[string]*decl

func (s *Session) remember(t *types.Named) {
	name, key := t.Obj().Name(), lower.Key(t)
	if s.witnesses[name] == nil {
		s.witnesses[name] = map[string]*decl{}
	}
	if s.witnesses[name][key] == nil {
		hidden := ast.NewIdent(fmt.Sprint(lower.HiddenPrefix, "witness ", s.lastID))
		s.witnesses[name][key] = s.newVariable(hidden, types.NewPointer(t), nil)
	}
}

// affected returns the witnesses of the types to which own adds a generic method,
// or whose methods mention a type or a constant that it redefines. Any other new
// method is compiled at once, and that renews its table.
func (s *Session) affected(own []*decl, in *scope) map[string]*decl {
	found, redefined := map[string]*decl{}, map[*decl]bool{}
	for _, d := range own {
		if d.kind == methodKind && d.generic {
			maps.Copy(found, s.witnesses[d.receiver])
		} else if (d.kind == typeKind || d.kind == constKind) && s.names.lookup(d.name) != nil {
			redefined[d] = true
		}
	}
	if len(redefined) == 0 {
		return found
	}
	for name, all := range s.witnesses {
		in.reach([]string{name}, func(d *decl) bool {
			if redefined[d] && d.name != name {
				maps.Copy(found, all)
			}
			return true
		})
	}
	return found
}

// renewTables compiles the tables that own affects. It returns nil if there are
// none, or if that fails: the cell is not at fault, and the old methods say what
// is wrong when they are called.
func (s *Session) renewTables(c *cell, own []*decl, in *scope) *unit {
	known := s.affected(own, in)
	if len(known) == 0 {
		return nil
	}
	f := c.wrap(bodyName, nil)
	p := &part{node: f, cell: c}
	from := &origin{statements: []*part{p}}
	for _, key := range slices.Sorted(maps.Keys(known)) {
		d := known[key]
		f.Body.List = append(f.Body.List, callOf(showHook, f, ast.NewIdent(d.name)))
		p.needs, from.variables = append(p.needs, d.name), append(from.variables, d)
	}
	checked := s.check(from.scope(in), append(hookParts(), p)...)
	if checked.err() != nil {
		return nil
	}
	u := checked.unit()
	if u.allocate() != nil {
		return nil
	}
	if _, err := u.lower(u.declared(f), from); err != nil {
		return nil
	}
	return u
}

// BrokenMethods implements lower.Linker.
func (u *unit) BrokenMethods(typeName string) (names []string) {
	for d := range u.broken {
		if d.kind == methodKind && d.receiver == typeName {
			names = append(names, d.name)
		}
	}
	return names
}
