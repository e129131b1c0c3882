package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	integerTypes = strings.Fields("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 Count time.Duration")
	floatTypes   = strings.Fields("float64 float32 Heat")
	allTypes     = slices.Concat(integerTypes, floatTypes, strings.Fields("bool string complex128 complex64"))
)

// The variables of each type in a generated function are reached in every way
// that the compiler treats differently.
const randomPrelude = `package main

import ("fmt"; "math"; "time")

type Count int16
type Heat float64

type Pair[T any] struct { a T; B [2]T; next *Pair[T] }

func (p Pair[T]) First() T { return p.a }
func (p *Pair[T]) Swap(x T) (old T) { old, p.a = p.a, x; return }
func id[T any](x T) T { return x }
func swap[T any](a, b T) (x, y T) { x, y = a, b; return y, x }
var ticks int
func tick() int { ticks++; return ticks % 3 }
var _, _ = math.Abs, time.Now

func try(name string, f func()) {
	defer func() { fmt.Println(name, recover(), ticks) }()
	f()
}
`

type generator struct {
	*rand.Rand
	strings.Builder
	types []string // of the variables in the present function
	loops int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// randomProgram returns a program of small functions that print their variables.
func randomProgram(seed uint64) string {
	const functions = 40
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.WriteString(randomPrelude)
	for i := range functions {
		g.function(i)
	}
	g.WriteString("func main() {\n")
	for i := range functions {
		fmt.Fprintf(g, "try(\"f%d\", f%[1]d)\n", i)
	}
	return g.String() + "}\n"
}

func (g *generator) function(number int) {
	g.types = []string{"int", pick(g, integerTypes...), pick(g, floatTypes...), pick(g, allTypes...)}
	fmt.Fprintf(g, "func f%d() {\n", number)
	var all []string
	for k, t := range g.types {
		l := func() string { return g.literal(t) }
		fmt.Fprintf(g, "x%d, y%[1]d, c%[1]d := %s, %s, %s\n", k, l(), l(), l())
		fmt.Fprintf(g, "s%d, m%[1]d := []%s{%s, %s, %s}, map[int]%[2]s{1: %[6]s}\n", k, t, l(), l(), l(), l())
		fmt.Fprintf(g, "v%d, p%[1]d := Pair[%s]{a: %s}, &Pair[%[2]s]{a: %[4]s}\n", k, t, l(), l())
		fmt.Fprintf(g, "g%d := func(x %s) %[2]s { x, c%[1]d = c%[1]d, x; return x }\n_ = g%[1]d\n", k, t)
		all = append(all, strings.ReplaceAll("x#, y#, c#, s#, m#, v#.a, v#.B, p#.a, p#.B", "#", fmt.Sprint(k)))
	}
	for range 4 {
		g.statements(3)
		fmt.Fprintf(g, "fmt.Println(%s)\n", strings.Join(all, ", "))
	}
	g.WriteString("}\n")
}

// literal returns an expression that is not constant, so that it may overflow.
func (g *generator) literal(t string) string {
	switch {
	case slices.Contains(integerTypes, t):
		return fmt.Sprintf("%s(id[int64](%s))", t, pick(g, "0", "1", "2", "3", "-1", "7", "-128", "255", "math.MinInt64", fmt.Sprint(g.Int64())))
	case slices.Contains(floatTypes, t):
		return fmt.Sprintf("%s(%s)", t, pick(g, "id(0.1)", "id(-2.5)", "id(1e30)", "id(3.0)", "math.Copysign(0, -1)", fmt.Sprintf("id(%v)", g.NormFloat64())))
	case t == "bool":
		return pick(g, "true", "false")
	case t == "string":
		return pick(g, `""`, `"a"`, `"βb"`)
	}
	return fmt.Sprintf("id[%s](%.3f + %.3fi)", t, g.NormFloat64(), g.Float64())
}

func (g *generator) index(n int) string {
	if g.IntN(150) == 0 {
		return g.place(0) // which is seldom in range
	}
	return pick(g, fmt.Sprint(g.IntN(n)), fmt.Sprintf("uint8(x0)%%%d", n), "y0&1")
}

func (g *generator) place(k int) string {
	switch g.IntN(9) {
	case 0:
		return fmt.Sprintf("s%d[%s]", k, g.index(3))
	case 1:
		return fmt.Sprintf("%s%d.B[%s]", pick(g, "v", "p"), k, g.index(2))
	case 2:
		return fmt.Sprintf("m%d[%s]", k, pick(g, "0", "1", "y0&3"))
	}
	return fmt.Sprintf(pick(g, "x%d", "x%d", "y%d", "c%d", "v%d.a", "p%d.a"), k)
}

// expression has no side effects, since Go does not order those against reads.
func (g *generator) expression(k, depth int) string {
	t := g.types[k]
	if depth == 0 {
		return g.place(k)
	}
	e := func() string { return g.expression(k, g.IntN(depth)) }
	other := g.IntN(3) // whose type is a real number
	choices := []func() string{
		func() string { return g.literal(t) },
		func() string { return "id(" + e() + ")" },
		func() string { return fmt.Sprintf("v%d.First()", k) },
	}
	binary := func(operators string) {
		for _, op := range strings.Fields(operators) {
			choices = append(choices, func() string { return "(" + e() + " " + op + " " + e() + ")" })
		}
	}
	switch {
	case t == "bool":
		return g.condition(depth)
	case t == "string":
		choices = append(choices, func() string { return "min(" + e() + ", " + e() + ` + "z")` })
	case slices.Contains(integerTypes, t):
		binary("+ - * & | ^ &^")
		choices = append(choices,
			func() string { return "(" + e() + pick(g, " / ", " % ") + "(" + e() + " | 1))" },
			func() string {
				return "(" + e() + pick(g, " << ", " >> ") + "(" + g.expression(g.IntN(2), 1) + " & 71))"
			},
			func() string { return "(" + pick(g, "-", "^") + e() + ")" },
			func() string { return pick(g, "min(", "max(") + e() + ", " + e() + ")" },
			func() string { return t + "(" + g.expression(g.IntN(2), depth-1) + ")" })
	case slices.Contains(floatTypes, t):
		binary("+ - * /")
		choices = append(choices,
			func() string { return "(-" + e() + ")" },
			func() string { return pick(g, "min(", "max(") + e() + ", " + e() + ")" },
			func() string { return t + "(math." + pick(g, "Floor", "Sqrt", "Abs") + "(float64(" + e() + ")))" },
			func() string { return t + "(" + g.expression(other, depth-1) + ")" })
	default:
		binary("+ - * /")
		choices = append(choices, func() string { return "(-" + e() + ")" })
	}
	return pick(g, choices...)()
}

func (g *generator) condition(depth int) string {
	k := g.IntN(3)
	switch choice := g.IntN(6); {
	case depth > 1 && choice == 0:
		return "(" + g.condition(depth-1) + pick(g, " && ", " || ") + g.condition(depth-1) + ")"
	case depth > 1 && choice == 1:
		return "!" + g.condition(depth-1)
	case choice == 2:
		return fmt.Sprintf("(v%d == *p%[1]d)", g.IntN(len(g.types)))
	}
	return "(" + g.expression(k, depth-1) + pick(g, " < ", " <= ", " == ", " != ", " > ", " >= ") + g.expression(k, depth-1) + ")"
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(3) {
		g.statement(depth)
	}
}

func (g *generator) block(depth int, format string, args ...any) {
	fmt.Fprintf(g, format+"\n", args...)
	g.statements(depth - 1)
}

func (g *generator) statement(depth int) {
	k := g.IntN(len(g.types))
	line := func(format string, args ...any) {
		fmt.Fprintf(g, strings.ReplaceAll(format, "#", fmt.Sprint(k))+"\n", args...)
	}
	kinds := 10
	if depth > 0 {
		kinds = 16
	}
	switch g.IntN(kinds) {
	case 0:
		line("x#, y#, c# = y#, %s, x#", g.expression(k, 2))
	case 1:
		line("x#, y# = swap(x#, %s)", g.expression(k, 2))
	case 2:
		line("y# = " + pick(g, "g#", "p#.Swap", "v#.Swap") + "(x#)")
	case 3:
		line(pick(g, "v# = *p#", "*p# = v#", "v#.B, p#.B = p#.B, v#.B", "s# = append(s#[1:], x#)", "copy(s#[1:], s#)", "delete(m#, 1)"))
	case 4:
		line("s#[tick()] = x#")
	case 5:
		if g.loops > 0 {
			line("if %s { %s }", g.condition(2), pick(g, "break", "continue"))
		}
	case 10:
		g.block(depth, "if %s {", g.condition(3))
		g.block(depth, "} else {")
		line("}")
	case 11, 12:
		g.loops++
		g.block(depth, "%s", pick(g, "for i := range 3 { x0 += i", "for i, j := 0, 5; i < j; i, j = i+1, j-1 { y0 ^= j", "for i := range s0 { x0 -= i",
			"for _, e := range v0.B { y0 += e", "for e := range func(yield func(int) bool) { _ = yield(1) && yield(2) } { x0 += e"))
		g.loops--
		line("}")
	case 13:
		line("switch %s {", g.expression(1, 1))
		g.block(depth, "case %s, %s:", g.place(1), g.place(1))
		line(pick(g, "", "fallthrough"))
		g.block(depth, "default:")
		line("}")
	case 14:
		loops := g.loops
		g.loops = 0
		g.block(depth, "func() {\ndefer func(x %s) { y%d = x }(%s)", g.types[k], k, g.place(k))
		g.loops = loops
		line("}()")
	default:
		line("%s = %s", g.place(k), g.expression(k, 4))
	}
}
