package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"metrolab/kernel/eval/lower"
)

// placeholder stands for a name that has yet to be written.
const placeholder = "_"

// A probe is the type check of a draft of a cell, around one identifier. It has
// a scope of its own, which is never committed, and nothing of it is compiled.
type probe struct {
	*check
	cell *cell
	name *ast.Ident
	path []ast.Node // from name outwards
}

// probe checks the text before+name+after as the next cell. It returns nil if
// name is in a comment or a literal, or the text is beyond mending.
func (s *Session) probe(before, name, after string) *probe {
	if rest, ok := strings.CutPrefix(before, "\uFEFF"); ok {
		before = blankOut(before, 0, len(before)-len(rest))
	}
	if !slices.ContainsFunc(lex(before+name), func(l lexeme) bool { return l.token == token.IDENT && l.offset == len(before) }) {
		return nil
	}
	c := (&mender{number: s.lastCell + 1}).mend(before, name, after)
	if c == nil {
		return nil
	}
	pos := token.Pos(c.file.Base() + len(declPrefix) + len(before))
	p := &probe{check: s.checkDraft(c, pos), cell: c}
	if p.path = p.enclosing(pos); len(p.path) < 2 {
		return nil
	}
	p.name = p.path[0].(*ast.Ident)
	p.assumeImport()
	return p
}

// checkDraft checks the part of a cell that holds pos, whatever its errors.
func (s *Session) checkDraft(c *cell, pos token.Pos) *check {
	c.imports = slices.DeleteFunc(c.imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		_, err := s.library.Import(path)
		return err != nil
	})
	pending := newScope(s.names)
	own, _ := s.declare(c, pending) // Only an import can fail.
	var parts []*part
	var function *decl
	for _, d := range own {
		f, isFunc := d.node.(*ast.FuncDecl)
		if isFunc && isInit(f) {
			continue
		}
		if parts = append(parts, d.part(false)); isFunc && within(f, pos) {
			function = d
		}
	}
	// The errors of a draft cannot tell which meaning of fig fits in fig := fig.M,
	// so it has the one that it had when the cell first ran.
	in := newScope(pending)
	for name := range c.variableNames() {
		if d := pending.lookup(name); d != nil && d.shadows {
			in.names[name] = d.shadowed
		}
	}
	b := s.checkBody(c, in, parts)
	if function == nil {
		return b.check
	}
	after := newScope(pending)
	for _, d := range slices.Concat(b.newVariables()...) {
		after.add(d)
	}
	return s.check(after, function.part(true))
}

// selector returns the expression x.name, if the name is part of one.
func (p *probe) selector() *ast.SelectorExpr {
	if parent, ok := p.path[1].(*ast.SelectorExpr); ok && parent.Sel == p.name {
		return parent
	}
	return nil
}

// assumeImport lets strings.Fields be looked up before strings is imported.
func (p *probe) assumeImport() {
	name, selector := p.name, p.selector()
	if selector != nil {
		name, _ = selector.X.(*ast.Ident)
	}
	if name == nil || p.info.ObjectOf(name) != nil || p.scope.lookup(name.Name) != nil {
		return
	}
	paths := p.session.pathsNamed(name.Name)
	if preloaded := p.session.library.Preloaded[name.Name]; preloaded != "" {
		paths = []string{preloaded}
	}
	if len(paths) == 0 {
		return
	}
	if pkg := p.packageName(name.Name, paths[0]); pkg != nil {
		if p.info.Uses[name] = pkg; selector != nil && p.name.IsExported() {
			p.info.Uses[p.name] = pkg.Imported().Scope().Lookup(p.name.Name)
		}
	}
}

func (c *check) packageName(name, path string) *types.PkgName {
	pkg, err := c.session.library.Import(path)
	if err != nil {
		return nil
	}
	return types.NewPkgName(token.NoPos, c.pkg, name, pkg)
}

// resolve checks the declarations of some of a scope's names.
func (s *Session) resolve(in *scope, names []string) *check {
	user := &ast.FuncDecl{Name: ast.NewIdent(lower.HiddenPrefix), Type: &ast.FuncType{Params: new(ast.FieldList)}}
	return s.check(in, &part{node: user, needs: names})
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the bounds of the letters and digits around an offset.
func wordAt(code string, offset int) (start, end int) {
	return len(strings.TrimRightFunc(code[:offset], isNameRune)), len(code) - len(strings.TrimLeftFunc(code[offset:], isNameRune))
}
