package eval

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"metrolab/kernel/eval/syntax"

	"metrolab/kernel/eval/machine"
)

// An executable is a compiled cell that has not yet changed the notebook.
type executable struct {
	pending *scope
	units   []*unit
	calls   []machine.Callable
}

func (s *Session) compile(c *syntax.Cell, show func(any)) (*executable, error) {
	e := &executable{pending: newScope(s.names)}
	own, err := s.declare(c, e.pending)
	if err != nil {
		return nil, err
	}
	main := mainToRun(c, e.pending)
	if c.OnlyDeclares() && (c.HasPackage || main != nil) {
		return e, s.compileProgram(c, own, main, e)
	}
	own = slices.DeleteFunc(own, func(d *decl) bool { return d.kind == funcKind && d.name == "init" })
	b, variables, err := s.checkStatements(c, own, e.pending)
	if err != nil {
		return nil, err
	}
	b.promote(variables)
	u := b.unit()
	if err := u.allocate(); err != nil {
		return nil, err
	}

	// Functions see the variables that the cell is going to define.
	after := newScope(e.pending)
	for _, d := range slices.Concat(variables...) {
		after.add(d)
	}
	var last []machine.Callable
	if funcs := slices.DeleteFunc(slices.Clone(own), func(d *decl) bool { return !d.hasOwnCode() }); len(funcs) > 0 {
		declared, err := s.compileFuncs(after, funcs...)
		if err != nil {
			return nil, err
		}
		e.units, last = append(e.units, declared), declared.callOfMain(main)
	}
	if renewed := s.renewTables(c, own, after); renewed != nil {
		e.units = append(e.units, renewed)
	}

	u.hooks = map[string]*machine.Func{
		showHook:   s.hook(b.showing(show)),
		commitHook: s.hook(func(args []any) { s.define(variables[args[0].(int)]) }),
	}
	call, err := u.lower(u.declared(b.function.node.(*ast.FuncDecl)), statementsOrigin(c, b.statements, b.function.imports, e.pending))
	e.units, e.calls = append(e.units, u), append([]machine.Callable{call}, last...)
	return e, err
}

// checkStatements checks a cell's body, and returns the variables that each
// statement defines.
func (s *Session) checkStatements(c *syntax.Cell, own []*decl, pending *scope) (*body, [][]*decl, error) {
	var parts []*part
	for _, d := range own {
		parts = append(parts, d.part(false))
	}

	in, measured := s.foresee(c, own, s.unshadow(c, pending, parts), parts)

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
	for _, name := range measured {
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

// foresee returns a scope in which the cell's types, constants and signatures
// see the variables that the cell is going to define, as in const n = len(a).
// It also returns the names of those variables.
func (s *Session) foresee(c *syntax.Cell, own []*decl, in *scope, parts []*part) (*scope, []string) {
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

// allocate makes the variables that have no storage yet.
func (u *unit) allocate() error {
	for obj, d := range u.variables {
		if !d.address.IsValid() {
			var err error
			if d.address, err = u.program.NewVariable(obj.Type(), d.pos); err != nil {
				return u.refusal(err)
			}
		}
	}
	return nil
}

// compileProgram compiles a whole Go file: its variables are initialised in
// the order of their dependencies, and then init and main run.
func (s *Session) compileProgram(c *syntax.Cell, own []*decl, main *decl, e *executable) error {
	for name := range c.VariableNames() {
		if d := e.pending.lookup(name); d != nil && d.cell != c {
			e.pending.names[name] = nil
		}
	}
	var parts []*part
	for _, d := range own {
		parts = append(parts, d.part(true))
	}
	var nodes []ast.Node
	for _, statement := range c.Statements {
		nodes = append(nodes, statement)
	}
	imports := s.importsFor(c, e.pending, c.VariableNames(), nodes...)
	for _, statement := range c.Statements {
		parts = append(parts, &part{node: syntax.GenDecl(statement), cell: c, imports: imports, needs: known(c, e.pending, syntax.Identifiers(statement))})
	}
	// go/types orders declarations as it is given them.
	slices.SortStableFunc(parts, func(a, b *part) int { return int(a.node.Pos() - b.node.Pos()) })
	checked := s.check(e.pending, parts...)
	if err := checked.err(); err != nil {
		return err
	}
	var variables []*decl
	for _, statement := range c.Statements {
		for _, name := range syntax.DefinedBy(statement) {
			d := s.newVariable(name, checked.info.Defs[name].Type(), c)
			checked.variables[checked.info.Defs[name]], variables = d, append(variables, d)
		}
	}
	for _, d := range variables {
		e.pending.add(d)
	}
	u := checked.unit()
	if err := u.allocate(); err != nil {
		return err
	}
	if err := u.lowerFuncs(own); err != nil {
		return err
	}
	statements := slices.Clone(c.Statements)
	for _, d := range own {
		if d.kind == funcKind && d.name == "init" {
			statements = append(statements, d.node.(*ast.FuncDecl).Body)
			maps.Copy(imports, d.imports)
		}
	}
	initialise, err := u.lower(u.ssa.Func("init"), statementsOrigin(c, statements, imports, e.pending))
	e.units, e.calls = []*unit{u}, append([]machine.Callable{initialise}, u.callOfMain(main)...)
	return err
}
