package syntax

import (
	"go/scanner"
	"go/token"
	"strings"
)

// A Lexeme is a token with its place in a text.
type Lexeme struct {
	Token  token.Token
	Offset int
	Text   string
	Depth  int // of the brackets around it; negative after one that closes nothing
}

// Lex returns the tokens of any text, without comments. The last is token.EOF.
func Lex(text string) (lexemes []Lexeme) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	for depth := 0; ; {
		pos, tok, literal := s.Scan()
		if tok == token.RPAREN || tok == token.RBRACE || tok == token.RBRACK {
			depth--
		}
		lexemes = append(lexemes, Lexeme{tok, file.Offset(pos), literal, depth})
		switch tok {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.EOF:
			return lexemes
		}
	}
}

// Unclosed returns the brackets that are still open, outermost first.
func Unclosed(lexemes []Lexeme) (open []Lexeme) {
	for _, l := range lexemes {
		if open = open[:min(len(open), max(l.Depth, 0))]; l.Token == token.LPAREN || l.Token == token.LBRACK || l.Token == token.LBRACE {
			open = append(open, l)
		}
	}
	return open
}

// Depth returns the number of brackets that are open at the end of code.
func Depth(code string) int { return len(Unclosed(Lex(code))) }

// Blank returns text with spaces in place of text[from:to], so that offsets stay the same.
func Blank(text string, from, to int) string {
	return text[:from] + strings.Repeat(" ", to-from) + text[to:]
}
