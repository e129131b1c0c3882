package eval

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"metrolab/kernel/eval/machine"
)

// Code from the Go playground has a func main. Code from gonb, another kernel, has
// a line %% or %main, and what follows it is the body of main.

// onlyDeclares reports whether the cell could be a Go file.
func (c *cell) onlyDeclares() bool {
	return !slices.ContainsFunc(c.statements, func(s ast.Stmt) bool { return genDecl(s) == nil })
}

// mainToRun returns the cell's own func main. It returns nil if there is none, or
// if the cell's statements use it, by themselves or through other functions.
func (c *cell) mainToRun(in *scope) *decl {
	main := in.lookup("main")
	if main == nil || main.cell != c || main.kind != funcKind {
		return nil
	}
	if c.hasPackage && c.onlyDeclares() {
		return main
	}
	used := map[*decl]bool{}
	var visit func(d *decl) bool
	visit = func(d *decl) bool {
		if used[d] {
			return false
		}
		used[d] = true
		in.reach(d.bodyUses, visit)
		return true
	}
	if in.reach(mentions(c.statements...), visit); used[main] && !c.onlyDeclares() {
		return nil
	}
	return main
}

// callOfMain returns the call of main, which the unit has compiled, if it is not nil.
func (u *unit) callOfMain(main *decl) []machine.Callable {
	if main == nil {
		return nil
	}
	return []machine.Callable{u.Function(u.declared(main.node.(*ast.FuncDecl))).Call}
}

var markerLine = regexp.MustCompile(`^(%%|%main)([ \t\r][^\n]*)?(\n|$)`)

// cutMarker returns the text with spaces in place of a line %% or %main, and the
// offset of that, or -1. No line of Go begins with %, outside a string or a comment.
func (c *cell) cutMarker() (text string, offset int, err error) {
	text, offset = c.source.Text, -1
	if !strings.Contains(text, "%") {
		return text, offset, nil
	}
	for _, l := range lex(text) {
		if l.token != token.REM || l.depth != 0 {
			continue
		}
		match := markerLine.FindStringSubmatch(text[l.offset:])
		if before := strings.TrimRight(c.source.Text[:l.offset], " \t"); match == nil || before != "" && !strings.HasSuffix(before, "\n") {
			continue
		}
		site := machine.Site{Source: c.source, Offset: l.offset}
		if rest := strings.TrimSpace(match[2]); rest != "" && !strings.HasPrefix(rest, "//") {
			return "", 0, compileError(problem{site: site, message: match[1] + " takes no arguments, since a cell has no command line; " +
				"put it on a line of its own, and use variables in place of flags"})
		}
		if offset >= 0 {
			return "", 0, compileError(problem{site: site, message: "a cell can have only one line " + match[1] + "; remove this one"})
		}
		text, offset = blankOut(text, l.offset, l.offset+len(match[1])), l.offset
	}
	return text, offset, nil
}

// lastExpression returns the last statement if it is an expression, or else nil.
func (c *cell) lastExpression() *ast.ExprStmt {
	list := c.statements
	if block := c.markedBlock(); block != nil {
		list = block.List
	}
	if len(list) == 0 {
		return nil
	}
	last, _ := list[len(list)-1].(*ast.ExprStmt)
	return last
}

// replacingLast returns the cell's last statement, with s in place of the last expression.
func (c *cell) replacingLast(s ast.Stmt) ast.Stmt {
	block := c.markedBlock()
	if block == nil {
		return s
	}
	return &ast.BlockStmt{Lbrace: block.Lbrace, List: append(slices.Clone(block.List[:len(block.List)-1]), s), Rbrace: block.Rbrace}
}

// markedBlock returns the statements that follow a line %%, or nil.
func (c *cell) markedBlock() *ast.BlockStmt {
	if !c.hasMarker || len(c.statements) == 0 {
		return nil
	}
	block, _ := c.statements[len(c.statements)-1].(*ast.BlockStmt)
	return block
}
