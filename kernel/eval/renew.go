package eval

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"metrolab/kernel/eval/lower"
)

// The methods of a generic type are compiled where an instance is used. A value
// that only an interface holds is used nowhere by its type, so the session keeps
// the instances that have had values, and renews them when a method is declared.

// instances holds, for each generic type, a hidden variable that points to each
// of its instances, by the instance's key.
type instances map[string]map[string]*decl

func (s *Session) remember(t *types.Named) {
	name, key := t.Obj().Name(), lower.Key(t)
	if s.instances[name] == nil {
		s.instances[name] = map[string]*decl{}
	}
	if s.instances[name][key] == nil {
		hidden := ast.NewIdent(fmt.Sprint(lower.HiddenPrefix, "instance ", s.lastID))
		s.instances[name][key] = s.newVariable(hidden, types.NewPointer(t), nil)
	}
}

// renewInstances compiles the methods of the known instances of the types that
// own adds methods to. It returns nil if there are none.
func (s *Session) renewInstances(c *cell, own []*decl, in *scope) (*unit, error) {
	known := map[string]*decl{}
	for _, d := range own {
		if d.kind == methodKind && d.generic {
			maps.Copy(known, s.instances[d.receiver])
		}
	}
	if len(known) == 0 {
		return nil, nil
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
	if err := checked.err(); err != nil {
		return nil, err
	}
	u := checked.unit()
	if err := u.allocate(); err != nil {
		return nil, err
	}
	_, err := u.lower(u.declared(f), from)
	return u, err
}
