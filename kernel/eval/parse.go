package eval

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/eval/machine"
)

// maxCellSize is the limit on the text of a cell, in bytes.
const maxCellSize = 4 << 20

// go/parser takes no mixture of imports, functions and statements. So a cell is
// parsed once for each, after prefixes of one length and with the other kinds
// blanked out. All the trees then have the positions of the original text.
const (
	statementPrefix = "package main;func _(){"
	declPrefix      = "package main;         "
)

// A cell is the syntax of one execution.
type cell struct {
	source *machine.Source
	file   *token.File

	hasPackage bool
	hasMarker  bool // A line %% makes its last statement a block of all that follow.
	imports    []*ast.ImportSpec
	funcs      []*ast.FuncDecl
	hoisted    []*ast.GenDecl  // types and constants
	statements []ast.Stmt      // with the declarations of variables
	variables  map[string]bool // the names that they define
}

// cellNumber identifies the cell that a position lies in. It is 0 for others.
func cellNumber(pos token.Pos) int { return int(pos) / lower.CellSpan }

func (c *cell) site(pos token.Pos) machine.Site {
	return siteAt(c.source, int(pos)-c.file.Base())
}

func siteAt(source *machine.Source, offsetInFile int) machine.Site {
	end := len(strings.TrimRight(source.Text, " \t\r\n"))
	return machine.Site{Source: source, Offset: min(max(offsetInFile-len(declPrefix), 0), end)}
}

func parseCell(number int, source *machine.Source) (*cell, error) {
	if len(source.Text) > maxCellSize {
		return nil, &Error{Kind: CompileError, Message: fmt.Sprintf(
			"the cell has %d bytes and the limit is %d; keep data in a file and read it", len(source.Text), maxCellSize)}
	}
	c := &cell{source: source}
	imports, funcs, statements, err := c.separate()
	if err != nil {
		return nil, err
	}
	parse := func(text string) (*ast.File, error) {
		fset := token.NewFileSet()
		fset.AddFile("", number*lower.CellSpan, 0)
		file, err := parser.ParseFile(fset, source.Label, text, parser.SkipObjectResolution|parser.ParseComments)
		var list scanner.ErrorList
		if errors.As(err, &list) {
			message, atEnd := list[0].Msg, list[0].Pos.Offset >= len(declPrefix)+len(source.Text)
			if atEnd {
				message = strings.NewReplacer("'EOF'", endOfCell, "found '}'", "found "+endOfCell).Replace(message)
			}
			e := compileError(problem{site: siteAt(source, list[0].Pos.Offset), message: "syntax error: " + message})
			e.unfinished = atEnd || message == "raw string literal not terminated" || message == "comment not terminated"
			return nil, e
		}
		c.file = fset.File(file.Pos())
		return file, err
	}
	importFile, err := parse(declPrefix + string(imports) + "\n ")
	if err != nil {
		return nil, err
	}
	funcFile, err := parse(declPrefix + string(funcs) + "\n ")
	if err != nil {
		return nil, err
	}
	end := "\n}"
	if c.hasMarker {
		end += "}"
	}
	statementFile, err := parse(statementPrefix + string(statements) + end)
	if err != nil {
		return nil, err
	}
	keepRangeDefers(funcFile)
	keepRangeDefers(statementFile)
	c.imports = importFile.Imports
	for _, d := range funcFile.Decls {
		f := d.(*ast.FuncDecl)
		if f.Body == nil {
			return nil, compileError(problem{site: c.site(f.End()), message: "missing function body; its { must be on this line"})
		}
		c.funcs = append(c.funcs, f)
	}
	for _, s := range statementFile.Decls[0].(*ast.FuncDecl).Body.List {
		if d := genDecl(s); d != nil && d.Tok != token.VAR {
			c.hoisted = append(c.hoisted, d)
		} else if _, empty := s.(*ast.EmptyStmt); !empty {
			c.statements = append(c.statements, s)
		}
	}
	return c, nil
}

const endOfCell = "the end of the cell"

func genDecl(s ast.Stmt) *ast.GenDecl {
	if d, ok := s.(*ast.DeclStmt); ok {
		return d.Decl.(*ast.GenDecl)
	}
	return nil
}

type lexeme struct {
	token  token.Token
	offset int
	text   string
	depth  int // of the brackets around it
}

func lex(text string) (lexemes []lexeme) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	for depth := 0; ; {
		pos, tok, literal := s.Scan()
		if tok == token.RPAREN || tok == token.RBRACE || tok == token.RBRACK {
			depth--
		}
		lexemes = append(lexemes, lexeme{tok, file.Offset(pos), literal, depth})
		switch tok {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.EOF:
			return lexemes
		}
	}
}

// separate returns the text three times: with only its imports, with only its
// functions, and with only the rest.
func (c *cell) separate() (imports, funcs, statements []byte, err error) {
	text, marker, err := c.cutMarker()
	if err != nil {
		return nil, nil, nil, err
	}
	blank := bytes.Repeat([]byte{' '}, len(text))
	imports, funcs, statements = bytes.Clone(blank), bytes.Clone(blank), []byte(text)
	lexemes := lex(text)
	for start, end := 0, 0; start < len(lexemes)-1; start = end + 1 {
		for end = start; lexemes[end].token != token.EOF && (lexemes[end].token != token.SEMICOLON || lexemes[end].depth > 0); end++ {
			if l := lexemes[end]; l.depth < 0 {
				return nil, nil, nil, compileError(problem{site: machine.Site{Source: c.source, Offset: l.offset}, message: "syntax error: unexpected " + l.token.String()})
			}
		}
		item := lexemes[start : end+1]
		from, to := item[0].offset, min(item[len(item)-1].offset+1, len(text))
		switch {
		case start == 0 && len(item) == 3 && item[0].token == token.PACKAGE && item[1].token == token.IDENT:
			c.hasPackage = true
		case item[0].token == token.IMPORT:
			copy(imports[from:to], text[from:to])
		case declaresGenericMethod(item):
			return nil, nil, nil, compileError(problem{site: machine.Site{Source: c.source, Offset: from},
				message: laterSyntax("a generic method", "write a generic function that takes the receiver as an argument")})
		case declaresFunc(item):
			copy(funcs[from:to], text[from:to])
		default:
			continue
		}
		copy(statements[from:to], blank)
	}
	if c.hasMarker = marker >= 0; c.hasMarker {
		statements[marker] = '{'
	}
	return imports, funcs, statements, nil
}

// declaresFunc tells func f( and func (r T) m( from a function literal.
func declaresFunc(item []lexeme) bool {
	outer := outerTokens(item)
	return hasPrefix(outer, token.FUNC, token.IDENT) || hasPrefix(outer, token.FUNC, token.LPAREN, token.RPAREN, token.IDENT, token.LPAREN)
}

// declaresGenericMethod recognises func (r T) m[P any](.
func declaresGenericMethod(item []lexeme) bool {
	return hasPrefix(outerTokens(item), token.FUNC, token.LPAREN, token.RPAREN, token.IDENT, token.LBRACK, token.RBRACK, token.LPAREN)
}

// outerTokens leaves out all that is within brackets.
func outerTokens(item []lexeme) (tokens []token.Token) {
	for _, l := range item {
		if l.depth == 0 {
			tokens = append(tokens, l.token)
		}
	}
	return tokens
}

func hasPrefix(tokens []token.Token, prefix ...token.Token) bool {
	return slices.Equal(tokens[:min(len(tokens), len(prefix))], prefix)
}

// IsComplete reports whether code is ready to run or needs more lines. The error
// is that of code which no further line could mend.
func IsComplete(code string) (bool, error) {
	_, err := parseCell(1, &machine.Source{Label: "the cell", Text: code})
	var e *Error
	if errors.As(err, &e) && e.unfinished {
		return false, nil
	}
	return err == nil, err
}
