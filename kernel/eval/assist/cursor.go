package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/syntax"
)

// placeholder stands for a name that has yet to be written.
const placeholder = "_"

// A cursorInfo is the type check of a draft of a cell, around one identifier.
type cursorInfo struct {
	*eval.Draft
	cell *syntax.Cell
	name *ast.Ident
	path []ast.Node // from name outwards
}

// analyse checks the text before+name+after as the next cell. It returns nil if
// name is in a comment or a literal, or the text is beyond repair.
func analyse(v eval.View, before, name, after string) *cursorInfo {
	if rest, ok := strings.CutPrefix(before, "\uFEFF"); ok {
		before = syntax.Blank(before, 0, len(before)-len(rest))
	}
	if !slices.ContainsFunc(syntax.Lex(before+name), func(l syntax.Lexeme) bool { return l.Token == token.IDENT && l.Offset == len(before) }) {
		return nil
	}
	c := (&repairer{number: v.NextCell()}).repair(before, name, after)
	if c == nil {
		return nil
	}
	pos := c.Pos(len(before))
	at := &cursorInfo{Draft: v.CheckDraft(c, pos), cell: c}
	if at.path = at.Enclosing(pos); len(at.path) < 2 {
		return nil
	}
	at.name = at.path[0].(*ast.Ident)
	at.assumeImport()
	return at
}

// selector returns the expression x.name, if the name is part of one.
func (at *cursorInfo) selector() *ast.SelectorExpr {
	if parent, ok := at.path[1].(*ast.SelectorExpr); ok && parent.Sel == at.name {
		return parent
	}
	return nil
}

// assumeImport lets strings.Fields be looked up before strings is imported.
func (at *cursorInfo) assumeImport() {
	name, selector := at.name, at.selector()
	if selector != nil {
		name, _ = selector.X.(*ast.Ident)
	}
	if name == nil || at.Info.ObjectOf(name) != nil {
		return
	}
	if _, declared := at.Lookup(name.Name); declared {
		return
	}
	paths := at.Library().PathsNamed(name.Name)
	if preloaded := at.Library().Preloaded[name.Name]; preloaded != "" {
		paths = []string{preloaded}
	}
	if len(paths) == 0 {
		return
	}
	if pkg := at.packageName(name.Name, paths[0]); pkg != nil {
		if at.Info.Uses[name] = pkg; selector != nil && at.name.IsExported() {
			at.Info.Uses[at.name] = pkg.Imported().Scope().Lookup(at.name.Name)
		}
	}
}

func (at *cursorInfo) packageName(name, path string) *types.PkgName {
	pkg, err := at.Library().Import(path)
	if err != nil {
		return nil
	}
	return types.NewPkgName(token.NoPos, at.Package, name, pkg)
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the bounds of the letters and digits around an offset.
func wordAt(code string, offset int) (start, end int) {
	return len(strings.TrimRightFunc(code[:offset], isNameRune)), len(code) - len(strings.TrimLeftFunc(code[offset:], isNameRune))
}
