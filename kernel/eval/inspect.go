package eval

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strings"
)

// maxBrackets is how far out from the cursor a call is looked for.
const maxBrackets = 8

// Help is what is known about a name. Its parts are plain text, and all but the
// first may be empty.
type Help struct {
	Signature string
	Doc       string
	// Members lists the methods of a type, or what a package declares.
	Members string
	// Source is the text of a cell's function, method or type.
	Source string
}

// Inspect describes the name at a byte offset of code or, failing that, the
// call or the composite literal around it. It returns nil if it knows of none.
// Like Complete, it runs nothing and changes nothing.
func (s *Session) Inspect(code string, cursor int) (help *Help, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer catchInternal(&err)
	cursor = min(max(cursor, 0), len(code))
	if start, end := wordAt(code, cursor); start < end {
		if p := s.probe(code[:start], code[start:end], code[end:]); p != nil {
			if help := p.help(p.name); help != nil {
				return help, nil
			}
		}
	}
	open := unclosed(lex(code[:cursor]))
	if strings.HasSuffix(code[:cursor], ")") { // The call has just been closed.
		open = unclosed(lex(code[:cursor-1]))
	}
	for _, bracket := range slices.Backward(open[max(len(open)-maxBrackets, 0):]) {
		p := s.probe(code[:bracket.offset+1], placeholder, " "+code[bracket.offset+1:])
		if p == nil {
			continue
		}
		switch around := p.path[1].(type) {
		case *ast.CallExpr:
			help = p.help(lastName(around.Fun))
		case *ast.CompositeLit:
			if named, ok := p.info.TypeOf(around).(interface{ Obj() *types.TypeName }); ok {
				help = p.describe(named.Obj())
			}
		case *ast.ExprStmt:
			return nil, nil // What is outside a block is too far away.
		}
		if help != nil {
			break
		}
	}
	return help, nil
}

// lastName returns the f of x.f[T], or nil.
func lastName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return nil
}

func (p *probe) help(name *ast.Ident) *Help {
	if name == nil {
		return nil
	}
	obj := p.info.ObjectOf(name)
	if name == p.name {
		keys, _ := p.keys()
		if i := slices.IndexFunc(keys, func(f types.Object) bool { return f.Name() == name.Name }); obj == nil && i >= 0 {
			obj = keys[i] // Its colon is still to come.
		}
	}
	if obj != nil && obj.Name() != placeholder {
		return p.describe(obj)
	}
	d := p.scope.lookup(name.Name)
	if why, broken := p.broken[d]; broken && p.selector() == nil {
		return &Help{
			Signature: fmt.Sprintf("%s no longer compiles after a redefinition: %s", d.label(), why),
			Doc:       d.cell.commentOn(d.pos), Source: d.text(),
		}
	}
	return nil
}

func (c *check) describe(obj types.Object) *Help {
	h := &Help{Signature: signature(obj), Doc: c.doc(obj)}
	var members []types.Object
	switch obj := obj.(type) {
	case *types.PkgName:
		members = exported(obj.Imported())
	case *types.TypeName:
		h.Signature = c.typeDeclaration(obj)
		members = slices.DeleteFunc(membersOf(obj.Type()), func(m types.Object) bool { return symbolOf(m).Kind != MethodSymbol })
	}
	var lines []string
	for _, m := range members {
		lines = append(lines, signature(m))
	}
	h.Members = strings.Join(lines, "\n")
	for _, p := range c.parts {
		if p.decl != nil && p.decl.pos == obj.Pos() && ofCell(obj) {
			h.Source = p.decl.text()
		}
	}
	return h
}

// signature declares obj in one line.
func signature(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return fmt.Sprintf("package %s // import %q", obj.Imported().Name(), obj.Imported().Path())
	case *types.Builtin:
		return "func " + obj.Name() + builtinSignatures[obj.Name()]
	case *types.Const:
		value := obj.Val().String() // which has six digits
		if x, _ := constant.Float64Val(constant.ToFloat(obj.Val())); obj.Val().Kind() == constant.Float && x != 0 && !math.IsInf(x, 0) {
			value = fmt.Sprint(x)
		}
		return types.ObjectString(obj, qualify) + " = " + value
	case *types.TypeName:
		if _, isBasic := obj.Type().(*types.Basic); isBasic && obj.Pkg() == nil {
			return "type " + obj.Name()
		}
		if obj == types.Universe.Lookup("any") {
			return "type any = interface{}"
		}
		if alias, ok := obj.Type().(*types.Alias); ok {
			return "type " + typeText(alias) + " = " + typeText(alias.Rhs())
		}
		if constraint, ok := obj.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			return "type " + typeText(obj.Type()) + " " + typeText(constraint)
		}
		return "type " + typeText(obj.Type()) + " " + symbolOf(obj).Type
	}
	return types.ObjectString(obj, qualify)
}

// typeDeclaration is the signature of a type, with the fields that cells can use.
func (c *check) typeDeclaration(obj *types.TypeName) string {
	var fields strings.Builder
	if structure, ok := obj.Type().Underlying().(*types.Struct); ok && !obj.IsAlias() {
		for f := range structure.Fields() {
			if !isVisible(f) {
				continue
			}
			for line := range strings.Lines(c.doc(f)) {
				fmt.Fprintf(&fields, "    // %s\n", strings.TrimSuffix(line, "\n"))
			}
			if fields.WriteString("    "); !f.Embedded() {
				fields.WriteString(f.Name() + " ")
			}
			fields.WriteString(typeText(f.Type()) + "\n")
		}
	}
	if fields.Len() == 0 {
		return signature(obj)
	}
	return signature(obj) + " {\n" + fields.String() + "}"
}

func (c *check) doc(obj types.Object) string {
	if _, isPackage := obj.(*types.PkgName); isPackage || !ofCell(obj) {
		return c.session.library.Doc(obj)
	}
	if d := c.variables[obj]; d != nil {
		return d.cell.commentOn(d.pos)
	}
	if from := c.cells[cellNumber(obj.Pos())]; from != nil {
		return from.commentOn(obj.Pos())
	}
	return ""
}

// text returns the source of a function, a method or a type.
func (d *decl) text() string {
	if d.kind != typeKind && d.kind < funcKind {
		return ""
	}
	text := d.cell.source.Text[d.cell.site(d.node.Pos()).Offset:d.cell.site(d.node.End()).Offset]
	if d.kind == typeKind {
		return "type " + text
	}
	return text
}
