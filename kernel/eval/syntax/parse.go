package syntax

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

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

// MaxSize is the limit on the text of a cell, in bytes. It must be well below
// ir.CellSpan, the range of positions that each cell has.
const MaxSize = 4 << 20

// go/parser takes no mixture of imports, functions and statements. So a cell is
// parsed once for each, after prefixes of one length and with the other kinds
// blanked out. All the trees then have the positions of the original text.
const (
	statementPrefix = "package main;func _(){"
	declPrefix      = "package main;         "
)

// Parse parses the cell with the given number, which is at least 1. Any error is an *Error.
func Parse(number int, source *machine.Source) (*Cell, error) {
	if len(source.Text) > MaxSize {
		return nil, &Error{Message: fmt.Sprintf(
			"the cell has %d bytes and the limit is %d; keep data in a file and read it", len(source.Text), MaxSize)}
	}
	c := &Cell{Source: source}
	imports, funcs, statements, err := c.separate()
	if err != nil {
		return nil, err
	}
	parse := func(text string) (*ast.File, error) {
		fset := token.NewFileSet()
		fset.AddFile("", number*ir.CellSpan, 0)
		file, err := parser.ParseFile(fset, source.Label, text, parser.SkipObjectResolution|parser.ParseComments)
		var list scanner.ErrorList
		if errors.As(err, &list) {
			message, atEnd := list[0].Msg, list[0].Pos.Offset >= len(declPrefix)+len(source.Text)
			if atEnd {
				message = strings.NewReplacer("'EOF'", endOfCell, "found '}'", "found "+endOfCell).Replace(message)
			}
			e := &Error{Site: siteAt(source, list[0].Pos.Offset), Message: "syntax error: " + message}
			e.Unfinished = atEnd || message == "raw string literal not terminated" || message == "comment not terminated"
			return nil, e
		}
		c.File = fset.File(file.Pos())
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
	addEmptyDefers(funcFile)
	addEmptyDefers(statementFile)
	c.Imports = importFile.Imports
	for _, d := range funcFile.Decls {
		f := d.(*ast.FuncDecl)
		if f.Body == nil {
			return nil, &Error{Site: c.Site(f.End()), Message: "missing function body; its { must be on this line"}
		}
		c.Funcs = append(c.Funcs, f)
	}
	for _, s := range statementFile.Decls[0].(*ast.FuncDecl).Body.List {
		if d := GenDecl(s); d != nil && d.Tok != token.VAR {
			c.TypesAndConsts = append(c.TypesAndConsts, d)
		} else if _, empty := s.(*ast.EmptyStmt); !empty {
			c.Statements = append(c.Statements, s)
		}
	}
	return c, nil
}

const endOfCell = "the end of the cell"

// separate returns the text three times: with only its imports, with only its
// functions, and with only the rest.
func (c *Cell) separate() (imports, funcs, statements []byte, err error) {
	text, marker, err := c.cutMarker()
	if err != nil {
		return nil, nil, nil, err
	}
	blank := bytes.Repeat([]byte{' '}, len(text))
	imports, funcs, statements = bytes.Clone(blank), bytes.Clone(blank), []byte(text)
	lexemes := Lex(text)
	for start, end := 0, 0; start < len(lexemes)-1; start = end + 1 {
		for end = start; lexemes[end].Token != token.EOF && (lexemes[end].Token != token.SEMICOLON || lexemes[end].Depth > 0); end++ {
			if l := lexemes[end]; l.Depth < 0 {
				return nil, nil, nil, &Error{Site: machine.Site{Source: c.Source, Offset: l.Offset}, Message: "syntax error: unexpected " + l.Token.String()}
			}
		}
		item := lexemes[start : end+1]
		from, to := item[0].Offset, min(item[len(item)-1].Offset+1, len(text))
		switch {
		case start == 0 && len(item) == 3 && item[0].Token == token.PACKAGE && item[1].Token == token.IDENT:
			c.HasPackage = true
		case item[0].Token == token.IMPORT:
			copy(imports[from:to], text[from:to])
		case declaresGenericMethod(item):
			return nil, nil, nil, &Error{Site: machine.Site{Source: c.Source, Offset: from},
				Message: NeedsLaterGo("a generic method", "write a generic function that takes the receiver as an argument")}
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
func declaresFunc(item []Lexeme) bool {
	outer := outerTokens(item)
	return hasPrefix(outer, token.FUNC, token.IDENT) || hasPrefix(outer, token.FUNC, token.LPAREN, token.RPAREN, token.IDENT, token.LPAREN)
}

// declaresGenericMethod recognises func (r T) m[P any](.
func declaresGenericMethod(item []Lexeme) bool {
	return hasPrefix(outerTokens(item), token.FUNC, token.LPAREN, token.RPAREN, token.IDENT, token.LBRACK, token.RBRACK, token.LPAREN)
}

// outerTokens leaves out all that is within brackets.
func outerTokens(item []Lexeme) (tokens []token.Token) {
	for _, l := range item {
		if l.Depth == 0 {
			tokens = append(tokens, l.Token)
		}
	}
	return tokens
}

func hasPrefix(tokens []token.Token, prefix ...token.Token) bool {
	return slices.Equal(tokens[:min(len(tokens), len(prefix))], prefix)
}

// IsComplete reports whether code is ready to run or needs more lines. The error
// is that of code which no further line could make valid.
func IsComplete(code string) (bool, error) {
	_, err := Parse(1, &machine.Source{Label: "the cell", Text: code})
	var e *Error
	if errors.As(err, &e) && e.Unfinished {
		return false, nil
	}
	return err == nil, err
}
