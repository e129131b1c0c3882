package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ast/astutil"
)

// A rewriter changes the files of one package.
type rewriter struct {
	pkg  *types.Package
	info *types.Info

	valueOf     func(*types.Func) *types.Var
	copies      map[ast.Expr]ast.Expr // of the initial values of variables
	gotoTargets map[types.Object]bool
	results     []*types.Tuple // of the functions around the statement being ordered
}

// Files rewrites the declarations in the files, which must have no errors.
//
// Where a function that is not generic is used as a value, valueOf may return a
// variable to be read in its place.
func Files(files []*ast.File, pkg *types.Package, info *types.Info, valueOf func(*types.Func) *types.Var) {
	r := &rewriter{pkg: pkg, info: info, valueOf: valueOf, copies: map[ast.Expr]ast.Expr{}, gotoTargets: map[types.Object]bool{}}
	for _, file := range files {
		for i, d := range file.Decls {
			switch d := d.(type) {
			case *ast.FuncDecl:
				if d.Body != nil {
					file.Decls[i] = r.rewrite(d).(ast.Decl)
				}
			case *ast.GenDecl:
				if d.Tok == token.VAR {
					file.Decls[i] = r.variables(d)
				}
			}
		}
	}
	for _, initializer := range info.InitOrder {
		initializer.Rhs = r.copies[initializer.Rhs]
	}
}

// variables returns a rewritten copy of a declaration of variables of the package.
func (r *rewriter) variables(d *ast.GenDecl) ast.Decl {
	copied := r.rewrite(d).(*ast.GenDecl)
	for i, spec := range d.Specs {
		for k, value := range spec.(*ast.ValueSpec).Values {
			place := &copied.Specs[i].(*ast.ValueSpec).Values[k]
			r.orderInitialValue(place)
			r.copies[value] = *place
		}
	}
	return copied
}

// rewrite returns a rewritten copy of n. The order of operands comes in a second pass,
// since it must see the variables that the first puts in the place of functions.
func (r *rewriter) rewrite(n ast.Node) ast.Node {
	before := func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.Ident:
			r.functionValue(c, n)
		case *ast.CallExpr:
			n.Fun = ast.Unparen(n.Fun)
		case *ast.RangeStmt:
			r.rangeOverIndices(n)
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				r.gotoTargets[r.info.Uses[n.Label]] = true
			}
		}
		return true
	}
	n = astutil.Apply(r.clone(reflect.ValueOf(n)).Interface().(ast.Node), before, nil)
	return astutil.Apply(n, r.enterFunction, r.orderStatement)
}

// enterFunction notes the result types of the function's return statements.
func (r *rewriter) enterFunction(c *astutil.Cursor) bool {
	var t types.Type
	switch f := c.Node().(type) {
	case *ast.FuncDecl:
		t = r.info.Defs[f.Name].Type()
	case *ast.FuncLit:
		t = r.info.TypeOf(f)
	default:
		return true
	}
	r.results = append(r.results, t.(*types.Signature).Results())
	return true
}

// clone copies a tree with its types. The leaves are never changed, so they are
// shared.
func (r *rewriter) clone(v reflect.Value) reflect.Value {
	switch kind := v.Kind(); {
	case kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Pointer, v.IsNil():
		return v
	case kind == reflect.Interface:
		return r.clone(v.Elem())
	case kind == reflect.Slice:
		copied := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			copied.Index(i).Set(r.clone(v.Index(i)))
		}
		return copied
	}
	switch v.Interface().(type) {
	case *ast.Ident, *ast.BasicLit, *ast.CommentGroup:
		return v
	}
	copied := reflect.New(v.Type().Elem())
	for i := range v.Elem().NumField() {
		copied.Elem().Field(i).Set(r.clone(v.Elem().Field(i)))
	}
	copyEntry(r.info.Types, v, copied)
	copyEntry(r.info.Selections, v, copied)
	copyEntry(r.info.Implicits, v, copied)
	copyEntry(r.info.Scopes, v, copied)
	return copied
}

// copyEntry gives a copied node the entry that its original has in a table of types.Info.
func copyEntry[K comparable, V any](m map[K]V, from, to reflect.Value) {
	if key, ok := from.Interface().(K); ok {
		if entry, ok := m[key]; ok {
			m[to.Interface().(K)] = entry
		}
	}
}

// typed records the type of a new expression.
func (r *rewriter) typed(e ast.Expr, t types.Type) ast.Expr {
	r.info.Types[e] = types.TypeAndValue{Type: t}
	return e
}

// use returns a new identifier that stands for obj, which has the type t.
func (r *rewriter) use(obj types.Object, t types.Type, pos token.Pos) ast.Expr {
	id := &ast.Ident{Name: obj.Name(), NamePos: pos}
	r.info.Uses[id] = obj
	return r.typed(id, t)
}

// functionValue replaces the name of a function that is not being called by its variable.
func (r *rewriter) functionValue(c *astutil.Cursor, id *ast.Ident) {
	f, ok := r.info.Uses[id].(*types.Func)
	if !ok || f.Parent() != r.pkg.Scope() || f.Signature().TypeParams() != nil || c.Name() == "Fun" {
		return
	}
	if v := r.valueOf(f); v != nil {
		c.Replace(r.use(v, v.Type(), id.Pos()))
	}
}

// rangeOverIndices applies Go's rule that an array of constant length is not
// evaluated by a range with at most one variable. The range is over a nil
// pointer to such an array instead.
func (r *rewriter) rangeOverIndices(s *ast.RangeStmt) {
	if s.Value != nil {
		return
	}
	t := r.info.TypeOf(s.X)
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, isArray := t.Underlying().(*types.Array); isArray && !r.callsOrReceives(s.X) {
		s.X = r.use(types.Universe.Lookup("nil"), types.NewPointer(t), s.X.Pos())
	}
}

func (r *rewriter) callsOrReceives(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			if r.info.Types[n].Value != nil {
				return false
			}
			found = found || !r.info.Types[n.Fun].IsType()
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		}
		return !found
	})
	return found
}
