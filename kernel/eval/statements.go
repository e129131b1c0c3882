package eval

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"metrolab/kernel/eval/syntax"
)

// checkStatements checks a cell's body, and returns the variables that each
// statement defines.
func (s *Session) checkStatements(c *syntax.Cell, own []*decl, pending *scope) (*body, [][]*decl, error) {
	var parts []*part
	for _, d := range own {
		parts = append(parts, d.part(false))
	}

	in, predeclared := s.predeclareVariables(c, own, s.unshadow(c, pending, parts), parts)

	// The body of a generic function is checked with the statements, and may
	// use their variables. So those are found first, without such bodies.
	var early [][]*decl
	if len(c.VariableNames()) > 0 && slices.ContainsFunc(own, func(d *decl) bool { return d.generic }) {
		first := s.checkBody(c, in, parts)
		inGeneric := func(e types.Error) bool {
			return slices.ContainsFunc(own, func(d *decl) bool { return d.generic && syntax.Contains(d.node.(*ast.FuncDecl).Body, e.Pos) })
		}
		if first.errors = slices.DeleteFunc(first.errors, inGeneric); len(first.errors) > 0 {
			return nil, nil, first.err()
		}
		early, in = first.newVariables(), newScope(in)
		outer := first.outerUses()
		for _, d := range slices.Concat(early...) {
			if outer[d.name] == nil {
				in.add(d)
			}
		}
	}

	b := s.checkBody(c, in, parts)
	for _, name := range predeclared {
		if use := b.outerUses()[name]; use != nil {
			b.errors = append(b.errors, types.Error{Pos: use.Pos(), Msg: "unsupported in a cell: using " + name +
				" before its definition, in a cell where a type or a constant depends on it; split the cell"})
		}
	}
	if err := b.err(); err != nil {
		return nil, nil, err
	}
	if early != nil {
		return b, early, nil
	}
	return b, b.newVariables(), nil
}

// predeclareVariables returns a scope in which the cell's types, constants and signatures
// see the variables that the cell is going to define, as in const n = len(a).
// It also returns the names of those variables.
func (s *Session) predeclareVariables(c *syntax.Cell, own []*decl, in *scope, parts []*part) (*scope, []string) {
	var names []string
	for _, d := range own {
		for _, name := range d.uses {
			if known := in.lookup(name); c.VariableNames()[name] && (known == nil || known.cell != c) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	in = newScope(in)
	for _, name := range names {
		in.names[name] = nil
	}
	for range names { // The type of each may depend on the one before.
		b := s.checkBody(c, in, parts)
		for _, statement := range b.statements {
			for _, name := range b.defined(statement) {
				t := b.info.Defs[name].Type()
				if slices.Contains(names, name.Name) && !strings.Contains(t.String(), types.Typ[types.Invalid].Name()) {
					in.add(s.newVariable(name, t, c))
				}
			}
		}
	}
	return in, names
}

// unshadow returns the scope for a cell's statements. Where the cell defines
// again a variable that hides a package or a built-in function, as it does when
// fig := fig.Modes(s) is run twice, the hidden meaning returns if that helps.
func (s *Session) unshadow(c *syntax.Cell, in *scope, parts []*part) *scope {
	for _, name := range slices.Sorted(maps.Keys(c.VariableNames())) {
		if d := in.lookup(name); d != nil && d.shadows {
			without := newScope(in)
			without.names[name] = d.shadowed
			if len(s.checkBody(c, without, parts).errors) < len(s.checkBody(c, in, parts).errors) {
				in = without
			}
		}
	}
	return in
}
