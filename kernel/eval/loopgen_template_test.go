package eval_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The files loopgen_*_test.go write random programs that aim at an optimising compiler. They
// fill in templates, which are Go with these marks:
//
//	«a¦b»       one of the choices
//	§a          a new name, which is the same throughout the template
//	°           the seed, which ends each name that is declared outside functions
//	@T          a type: T is the template's own, and I, N and U are an integer, a real and any type
//	$T  #T  ?T  an expression, a place to assign to, and a constant that is not zero; also as $int
//	¶⟨terms⟩    statements that may also use the terms "text:type", of which "=text:type" is writable
//	¶8⟨terms⟩   the same as the body of a loop of up to about 8 turns
//	¶func⟨…⟩    the same as the body of a function, which they do not leave
//
// Go leaves open the order of a statement's reads, calls and panics. So no expression has a side
// effect, and at most one operation in a statement can panic. A template or a term that can
// begins with "risk ". A template that writes to memory other than by # begins with "effect ".
// The holes of either kind never panic.

// A term is a template for a variable, or for a value that is at hand.
type term struct {
	text, typ string
	writable  bool
}

// A scope is what the code at one point may use.
type scope struct {
	terms      []term
	types      []string // of which statements are made
	statements []string
	exits      []string // the statements that leave a loop or the function
	pure       bool     // It may neither panic nor have a side effect.
	nesting    int      // the levels of statements that may still be opened
	turns      int      // how often the loops around it run it
}

// A loopGen writes one program.
type loopGen struct {
	*rand.Rand
	scope
	declarations strings.Builder
	forms        map[string][]string // of the expressions of each type
	parts        map[string][]term   // of each struct or array type, with the text that selects them
	names        int
	recklessness float64 // the share of statements that may panic

	depth    int  // the levels of an expression that may still be opened
	mayPanic bool // The present statement may still get an operation that can panic.
}

func (g *loopGen) one(choices ...string) string { return choices[g.IntN(len(choices))] }

// someLines returns a random part of a table. Programs that each leave much out reach
// combinations that would be rare in a uniform mixture.
func (g *loopGen) someLines(table string) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
		if len(lines) == 0 || g.IntN(2) == 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func (g *loopGen) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names) + "_"
}

func (g *loopGen) declare(format string, args ...any) {
	fmt.Fprintf(&g.declarations, format+"\n", args...)
}

var (
	choiceMark = regexp.MustCompile(`«[^«»]*»`)
	nameMark   = regexp.MustCompile(`§[a-zA-Z]`)
	typeMark   = regexp.MustCompile(`[@$#?][TINU]\b`)
	holeMark   = regexp.MustCompile(`[$#?]\w+°?|¶\w*⟨[^⟩]*⟩`)
)

// expand fills in a template whose own type is typ.
func (g *loopGen) expand(template, typ string) string {
	for strings.Contains(template, "«") {
		template = choiceMark.ReplaceAllStringFunc(template, func(m string) string { return g.one(strings.Split(strings.Trim(m, "«»"), "¦")...) })
	}
	bound := map[string]string{"T": typ}
	template = nameMark.ReplaceAllStringFunc(template, func(m string) string {
		if bound[m] == "" {
			bound[m] = g.name(strings.TrimPrefix(m, "§"))
		}
		return bound[m]
	})
	template = typeMark.ReplaceAllStringFunc(template, func(m string) string {
		letter := m[1:]
		if bound[letter] == "" {
			bound[letter] = g.typeFor(letter)
		}
		return strings.TrimPrefix(m[:1], "@") + bound[letter]
	})
	return holeMark.ReplaceAllStringFunc(template, func(m string) string {
		switch m[0] {
		case '$':
			return g.expression(m[1:])
		case '#':
			return g.term(m[1:], true)
		case '?':
			return g.constant(m[1:])
		}
		kind, terms, _ := strings.Cut(strings.Trim(m, "¶⟩"), "⟨")
		return g.block(kind, terms)
	})
}

func (g *loopGen) typeFor(letter string) string {
	return g.one(slices.DeleteFunc(append([]string{"int"}, g.types...), func(t string) bool {
		return letter == "I" && !isInteger(t) || letter == "N" && !isInteger(t) && !isFloat(t)
	})...)
}

// admit removes a template's prefix, and reports whether the template may be used here.
func (g *loopGen) admit(template string) (string, bool) {
	if rest, ok := strings.CutPrefix(template, "risk "); ok {
		ok, g.mayPanic = g.mayPanic, false
		return rest, ok
	}
	if rest, ok := strings.CutPrefix(template, "effect "); ok {
		g.mayPanic = false
		return rest, !g.pure
	}
	return template, true
}

// add puts a term in scope, with its fields and elements.
func (g *loopGen) add(text, typ string, writable bool) {
	g.terms = append(g.terms, term{text, typ, writable})
	for _, part := range g.parts[typ] {
		g.add(text+part.text, part.typ, writable)
	}
}

// addAll adds terms that are written as between ⟨ and ⟩.
func (g *loopGen) addAll(terms string) {
	for t := range strings.SplitSeq(terms, ";") {
		if colon := strings.LastIndexByte(t, ':'); colon >= 0 {
			text, writable := strings.CutPrefix(strings.TrimSpace(t[:colon]), "=")
			g.add(text, t[colon+1:], writable)
		}
	}
}

// term returns one of the type, and favours the latest, such as a loop's variables.
func (g *loopGen) term(typ string, writable bool) string {
	var fitting []string
	for _, t := range g.terms {
		if t.typ == typ && (t.writable || !writable) && (g.depth >= 0 || !strings.Contains(t.text, "$")) && (g.mayPanic || !strings.HasPrefix(t.text, "risk ")) {
			fitting = append(fitting, t.text)
		}
	}
	g.depth--
	defer func() { g.depth++ }()
	switch {
	case len(fitting) == 0 && writable:
		return "(*new(" + typ + "))"
	case len(fitting) == 0:
		return g.expand(g.substitute(typ), typ)
	case g.IntN(3) == 0:
		fitting = fitting[max(len(fitting)-3, 0):]
	}
	text, _ := g.admit(g.one(fitting...))
	outer := g.depth
	g.depth = min(g.depth, 0) // An index stays short.
	defer func() { g.depth = outer }()
	return g.expand(text, typ)
}

// expression returns one that is not constant, so that it may overflow.
func (g *loopGen) expression(typ string) string {
	if g.depth <= 0 || g.IntN(5) == 0 {
		return g.term(typ, false)
	}
	couldPanic := g.mayPanic
	form, ok := g.admit(g.one(g.formsOf(typ)...))
	if !ok {
		return g.expression(typ)
	}
	g.depth--
	text := "(" + g.expand(form, typ) + ")"
	g.depth++
	if g.mayPanic == couldPanic && len(text) < 60 && g.IntN(6) == 0 { // It may come again, perhaps after its operands have changed.
		g.terms = append(g.terms, term{text: text, typ: typ})
	}
	return text
}

// maxTurns bounds the product of the lengths of nested loops.
const maxTurns = 100

// block returns statements, in a scope of their own.
func (g *loopGen) block(kind, terms string) string {
	outer := g.scope
	defer func() { g.scope, g.mayPanic = outer, false }()
	g.terms = slices.Clip(g.terms)
	g.addAll(terms)
	g.nesting--
	if turns, err := strconv.Atoi(kind); err == nil {
		g.turns *= turns
		g.exits = append(slices.Clip(g.exits), "break", "continue", "continue")
	} else if kind == "func" {
		g.exits = nil
	}
	return g.sequence(1 + g.IntN(3))
}

// sequence returns statements, and leaves in scope what they declare.
func (g *loopGen) sequence(n int) string {
	text := "\n"
	for range n {
		text += g.statement() + "\n"
	}
	return text
}

func (g *loopGen) statement() string {
	typ := g.one(g.types...)
	g.depth, g.mayPanic = 1+g.IntN(3), !g.pure && g.Float64() < g.recklessness
	switch choice := g.IntN(12); {
	case choice < 2:
		name := g.name("d")
		text := fmt.Sprintf("%s := %s; _ = %[1]s", name, g.expression(typ))
		g.add(name, typ, choice == 0)
		return text
	case choice == 2 && len(g.exits) > 0:
		return g.expand("if $bool && $bool { "+g.one(g.exits...)+" }", typ)
	}
	template, ok := g.admit(g.one(g.statements...))
	if !ok || strings.Contains(template, "¶") && (g.nesting <= 0 || g.turns > maxTurns/4) {
		return g.statement()
	}
	return g.expand(template, typ)
}
