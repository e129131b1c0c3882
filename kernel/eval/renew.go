package eval

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"metrolab/kernel/eval/syntax"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/eval/machine"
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
func (s *Session) renewTables(c *syntax.Cell, own []*decl, in *scope) *unit {
	known := s.affected(own, in)
	if len(known) == 0 {
		return nil
	}
	f := c.AsFunc(bodyName, nil)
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

// addBrokenMethods gives the instances of generic types the methods that no longer
// compile, as functions that say so. Otherwise an instance that is first used now
// would lack them, and fmt would print it as if it had no String.
func (u *unit) addBrokenMethods() error {
	for d, why := range u.broken {
		if d.kind != methodKind || !d.generic {
			continue
		}
		declared := u.session.signatureOf(d, u.scope)
		for _, t := range u.program.TypesWithMethods() {
			if declared == nil || t.Obj().Name() != d.receiver {
				continue
			}
			instance, err := types.Instantiate(nil, lower.Receiver(declared.Signature()).Origin(), slices.Collect(t.TypeArgs().Types()), false)
			if err != nil {
				continue
			}
			method, _, _ := types.LookupFieldOrMethod(instance, true, declared.Pkg(), d.name)
			if method, ok := method.(*types.Func); ok {
				if err := u.program.AddMethod(t, method, u.session.brokenMethod(d, why)); err != nil {
					return u.refusal(err)
				}
			}
		}
	}
	return nil
}

// signatureOf checks a method without its body. It returns nil if that fails.
func (s *Session) signatureOf(method *decl, in *scope) *types.Func {
	p := method.part(false)
	f := signatureOnly(p.node.(*ast.FuncDecl))
	forever := &ast.ForStmt{Body: new(ast.BlockStmt)} // A generic function must have a body.
	f.Body, p.node = &ast.BlockStmt{List: []ast.Stmt{forever}}, f
	c := s.check(in, p)
	declared, _ := c.info.Defs[f.Name].(*types.Func)
	if len(c.errors) > 0 {
		return nil
	}
	return declared
}

func (s *Session) brokenMethod(d *decl, why problem) *machine.Func {
	f := s.machine.NewFunc(func() (*machine.Code, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.check(s.names, d.part(true)).err() != nil {
			return nil, &staleError{d.label(), compileError(why)}
		}
		return nil, &staleError{d.label(), errors.New("did not compile when this value was made; run the cell that made the value again")}
	})
	f.Keep = func() *machine.Func { return f }
	return f
}
