package eval

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/syntax"
)

// An ErrorKind says how a cell failed.
type ErrorKind string

// The kinds of Error.
const (
	CompileError ErrorKind = "compile error" // Nothing has run or changed.
	Panicked     ErrorKind = "panic"
	FatalError   ErrorKind = "error" // A cell cannot recover from it.
	Interrupted  ErrorKind = "interrupted"
)

// An Error is the failure of a cell.
type Error struct {
	Kind    ErrorKind
	Message string
	// Details shows the places in cells, each with its line and a caret.
	Details []string

	early bool // Its first problem is the use of a variable before its definition.
}

// Error returns the whole report.
func (e *Error) Error() string { return strings.Join(e.Lines(), "\n") }

// Lines returns the whole report.
func (e *Error) Lines() []string {
	switch {
	case e.Kind == Interrupted:
		return append([]string{e.Message}, e.Details...)
	case e.Kind == CompileError && len(e.Details) > 0:
		return e.Details
	}
	return append([]string{string(e.Kind) + ": " + e.Message}, e.Details...)
}

// A problem is one message of the compiler.
type problem struct {
	site    machine.Site
	message string
	early   bool // It is the use of a variable before its definition.
}

func (p problem) String() string {
	if p.site.Source == nil {
		return p.message
	}
	return place(p.site) + ": " + p.message
}

// maxProblems is the number after which the Go compiler stops too.
const maxProblems = 10

func compileError(problems ...problem) *Error {
	e := &Error{Kind: CompileError, Message: problems[0].String(), early: problems[0].early}
	for _, p := range problems[:min(len(problems), maxProblems)] {
		e.Details = append(append(e.Details, p.String()), excerpt(p.site)...)
	}
	if len(problems) > maxProblems {
		e.Details = append(e.Details, fmt.Sprintf("and %d more errors", len(problems)-maxProblems))
	}
	return e
}

// syntaxError reports an error of syntax.Parse.
func syntaxError(err error) *Error {
	if e, ok := errors.AsType[*syntax.Error](err); ok && e.Site.Source != nil {
		return compileError(problem{site: e.Site, message: e.Message})
	}
	return &Error{Kind: CompileError, Message: err.Error()}
}

func place(site machine.Site) string {
	number, _, _ := syntax.LineAt(site)
	return fmt.Sprintf("%s, line %d", site.Source.Label, number)
}

// excerptWidth is how much of a long line is shown on each side of the caret, in
// characters. It only keeps a pasted table from filling the screen.
const excerptWidth = 100

// excerpt returns a site's line, and a line with a caret beneath the site.
func excerpt(site machine.Site) []string {
	if site.Source == nil {
		return nil
	}
	_, before, after := syntax.LineAt(site)
	before = strings.ReplaceAll(strings.TrimLeft(before, " \t"), "\t", " ")
	if runes := []rune(before); len(runes) > excerptWidth {
		before = "…" + string(runes[len(runes)-excerptWidth:])
	}
	if runes := []rune(after); len(runes) > excerptWidth {
		after = string(runes[:excerptWidth]) + "…"
	}
	return []string{"    " + before + after, "    " + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"}
}
