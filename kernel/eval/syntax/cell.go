package syntax

import (
	"go/ast"
	"go/token"
	"slices"

	"metrolab/kernel/eval/machine"
)

// A Cell is the syntax of one execution.
type Cell struct {
	Source *machine.Source
	File   *token.File

	HasPackage     bool // It begins with a package clause.
	Imports        []*ast.ImportSpec
	Funcs          []*ast.FuncDecl
	TypesAndConsts []*ast.GenDecl
	Statements     []ast.Stmt // with the declarations of variables

	hasMarker bool            // A line %% makes its last statement a block of all that follow.
	variables map[string]bool // the names that the statements define
}

// VariableNames returns the set of the variables that the top-level statements may define.
func (c *Cell) VariableNames() map[string]bool {
	if c.variables == nil {
		c.variables = map[string]bool{}
		for _, s := range c.Statements {
			for _, name := range DefinedBy(s) {
				c.variables[name.Name] = true
			}
		}
	}
	return c.variables
}

// OnlyDeclares reports whether the cell could be a Go file.
func (c *Cell) OnlyDeclares() bool {
	return !slices.ContainsFunc(c.Statements, func(s ast.Stmt) bool { return GenDecl(s) == nil })
}

// LastExpression returns the last statement if it is an expression, or else nil.
func (c *Cell) LastExpression() *ast.ExprStmt {
	list := c.Statements
	if block := c.markedBlock(); block != nil {
		list = block.List
	}
	if len(list) == 0 {
		return nil
	}
	last, _ := list[len(list)-1].(*ast.ExprStmt)
	return last
}

// ReplacingLast returns the cell's last statement, with s in place of the last expression.
func (c *Cell) ReplacingLast(s ast.Stmt) ast.Stmt {
	block := c.markedBlock()
	if block == nil {
		return s
	}
	return &ast.BlockStmt{Lbrace: block.Lbrace, List: append(slices.Clone(block.List[:len(block.List)-1]), s), Rbrace: block.Rbrace}
}

// AsFunc returns a function whose body is the statements, which are from this cell.
func (c *Cell) AsFunc(name string, statements []ast.Stmt) *ast.FuncDecl {
	begin, end := token.Pos(c.File.Base()), token.Pos(c.File.Base()+c.File.Size()-1)
	if len(statements) == 1 {
		begin, end = statements[0].Pos(), statements[0].End()-1
	}
	return &ast.FuncDecl{
		Name: &ast.Ident{Name: name, NamePos: begin},
		Type: &ast.FuncType{Func: begin, Params: new(ast.FieldList)},
		Body: &ast.BlockStmt{Lbrace: begin, List: statements, Rbrace: end},
	}
}
