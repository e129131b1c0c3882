package eval

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/lower"
)

var (
	undefinedName = regexp.MustCompile(`^undefined: (?:\w+\.)?([\pL\pN_]+)$|no field or method ([\pL\pN_]+)\)$|^unknown field ([\pL\pN_]+) `)
	word          = regexp.MustCompile(`[\pL\pN_]+`)
	// power matches what go/types says of x**2 and of x^2.
	power        = regexp.MustCompile(`cannot indirect [\d.]+ |operator \^ not defined on .*float`)
	withoutHooks = strings.NewReplacer(" in argument to "+showHook, "", "in call to "+showHook+", ", "", " (declared at -)", "")
)

// explain adds to a message of go/types what only the notebook knows.
func (c *check) explain(e types.Error) problem {
	p := problem{message: withoutHooks.Replace(e.Msg)}
	if from := c.cells[cellNumber(e.Pos)]; from != nil {
		p.site = from.site(e.Pos)
		if name, ok := strings.CutPrefix(e.Msg, "undefined: "); ok && from.variableNames()[name] && c.scope.lookup(name) == nil {
			p.message, p.early = e.Msg+"; the statement that defines it must run first", true
			return p
		}
	}
	words := word.FindAllString(e.Msg, -1)
	for _, d := range slices.SortedFunc(maps.Keys(c.broken), func(a, b *decl) int { return a.id - b.id }) {
		if slices.Contains(words, d.name) && strings.Contains(e.Msg, "undefined") || strings.Contains(e.Msg, "missing method "+d.name+")") {
			p.message = fmt.Sprintf("%s no longer compiles after a redefinition: %s", d.label(), c.broken[d])
			return p
		}
	}
	for _, d := range slices.SortedFunc(maps.Keys(c.outdated), func(a, b *decl) int { return a.id - b.id }) {
		if slices.Contains(words, d.name) {
			p.message += fmt.Sprintf("; %s was made with an earlier definition of %s, so run its cell again", d.name, strings.Join(d.uses, " or "))
			return p
		}
	}
	if match := undefinedName.FindStringSubmatch(e.Msg); match != nil {
		p.message += c.suggest(strings.Join(match[1:], ""), e.Pos)
	} else if power.MatchString(e.Msg) {
		p.message += "; Go has no power operator, so write x*x or math.Pow(x, y)"
	}
	return p
}

func (c *check) suggest(name string, pos token.Pos) string {
	enclosing := c.enclosing(pos)
	var candidates []string
	if len(enclosing) > 2 {
		switch parent := enclosing[1].(type) {
		case *ast.SelectorExpr:
			if parent.Sel.Pos() == pos {
				candidates = names(c.members(parent.X))
			} else if paths := c.session.pathsNamed(name); len(paths) > 0 {
				return fmt.Sprintf("; add import %q", paths[0])
			}
		case *ast.CallExpr:
			if function := c.session.mathFunction(name); function != "" && parent.Fun.Pos() == pos {
				return "; did you mean " + function + "?"
			}
		case *ast.KeyValueExpr:
			if literal, ok := enclosing[2].(*ast.CompositeLit); ok && parent.Key.Pos() == pos {
				candidates = names(c.members(literal))
			}
		}
	}
	if candidates == nil {
		candidates = slices.Concat(names(c.locals(enclosing, pos)), c.scope.all(), types.Universe.Names(), slices.Collect(maps.Keys(c.session.library.Preloaded)))
	}
	if near := nearest(name, candidates); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}

// mathFunction returns the function of package math that a name such as exp means, or "".
func (s *Session) mathFunction(name string) string {
	if pkg, err := s.library.Import("math"); err == nil {
		for _, exported := range pkg.Scope().Names() {
			if _, ok := pkg.Scope().Lookup(exported).(*types.Func); ok && token.IsExported(exported) && strings.EqualFold(exported, name) {
				return "math." + exported
			}
		}
	}
	return ""
}

// pathsNamed returns the packages that an import would give this name.
func (s *Session) pathsNamed(name string) []string {
	return slices.DeleteFunc(s.library.Paths(), func(p string) bool { return path.Base(p) != name })
}

// nearest returns the candidate that name most likely misspells, or "".
func nearest(name string, candidates []string) (best string) {
	least := (len([]rune(name)) + 1) / 3 // edits
	for _, candidate := range slices.Backward(slices.Sorted(slices.Values(candidates))) {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if candidate != name && distance <= least && distance < len([]rune(name)) {
			best, least = candidate, distance
		}
	}
	return best
}

func names(objects []types.Object) (all []string) {
	for _, obj := range objects {
		all = append(all, obj.Name())
	}
	return all
}

// all returns every name in the scope.
func (s *scope) all() (all []string) {
	for outer := s; outer != nil; outer = outer.parent {
		for name := range outer.names {
			if s.lookup(name) != nil {
				all = append(all, name)
			}
		}
	}
	return all
}

// enclosing returns the nodes around a position, innermost first.
func (c *check) enclosing(pos token.Pos) (nodes []ast.Node) {
	for _, p := range c.parts {
		ast.PreorderStack(p.node, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Pos() == pos && !lower.Hidden(id.Name) && nodes == nil {
				nodes = append(slices.Clone(stack), n)
				slices.Reverse(nodes)
			}
			return nodes == nil
		})
	}
	return nodes
}

// locals returns what the enclosing nodes have declared before pos.
func (c *check) locals(enclosing []ast.Node, pos token.Pos) (objects []types.Object) {
	for _, n := range enclosing {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if s := c.info.Scopes[n]; s != nil {
			for _, name := range s.Names() {
				if in, obj := s.LookupParent(name, pos); in == s {
					objects = append(objects, obj)
				}
			}
		}
	}
	return objects
}

// members returns what may follow x and a dot.
func (c *check) members(x ast.Expr) []types.Object {
	if id, ok := x.(*ast.Ident); ok {
		if pkg, ok := c.info.Uses[id].(*types.PkgName); ok {
			return exported(pkg.Imported())
		}
	}
	if t := c.info.TypeOf(x); t != nil {
		return membersOf(t)
	}
	return nil
}

func exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, pkg.Scope().Lookup(name))
		}
	}
	return objects
}

// isVisible reports whether cells can name a field or a method.
func isVisible(obj types.Object) bool { return obj.Exported() || ofCell(obj) }

func membersOf(t types.Type) (objects []types.Object) {
	for _, m := range typeutil.IntuitiveMethodSet(t, nil) {
		objects = append(objects, m.Obj())
	}
	objects = append(objects, fieldsOf(t, map[types.Type]bool{})...)
	return slices.DeleteFunc(objects, func(obj types.Object) bool { return !isVisible(obj) })
}

func fieldsOf(t types.Type, seen map[types.Type]bool) (fields []types.Object) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := t.Underlying().(*types.Struct)
	if !ok || seen[t] {
		return nil
	}
	seen[t] = true
	for f := range structure.Fields() {
		if fields = append(fields, f); f.Embedded() {
			fields = append(fields, fieldsOf(f.Type(), seen)...)
		}
	}
	return fields
}
