package eval_test

import (
	"fmt"
	"slices"
	"strings"
)

// generalProgram declares a function of random statements, with its types, variables and callees. It returns
// the statements that call it.
func (g *loopGen) generalProgram() string {
	g.types = []string{"int", "float64", g.one(strings.Fields("int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 Count")...)}
	if g.IntN(2) == 0 {
		g.types = append(g.types, g.one("float32", "float32", "Heat", "complex128", "complex64", "string", "bool", "uint8", "int32"))
	}
	for range max(g.IntN(5)-2, 0) {
		g.types = append(g.types, g.aggregate())
	}
	g.statements = slices.Concat(g.someLines(assignments), g.someLines(assignments), g.someLines(controlFlow))
	for _, table := range []string{localMemory, closures, nearMisses, sequences, lifetimes, compiledCalls} {
		if g.IntN(4) == 0 {
			g.statements = append(g.statements, g.someLines(table)...)
		}
	}

	var setUp, state, params, args []string
	for _, typ := range g.types {
		name := g.name("g") + "°"
		g.declare("var %s %s", name, typ)
		g.add(name, typ, true)
		setUp, state = append(setUp, name+" = "+g.sample(typ)), append(state, name)
	}
	var aliased []aliasing
	for range g.IntN(3) {
		a := aliasing{g.name(""), g.one(g.types...)}
		aliased, setUp, state = append(aliased, a), append(setUp, a.declare(g)), append(state, "w"+a.suffix+"°")
	}
	for range g.IntN(4) {
		setUp = append(setUp, g.callee())
	}
	for _, a := range aliased {
		params, args = append(params, a.parameters(g)), append(args, a.fill(aliasingArguments))
	}
	for _, typ := range g.variableTypes() {
		name := g.name("x")
		g.add(name, typ, true)
		params, args = append(params, name+" "+typ), append(args, g.sample(typ))
	}
	g.declare("func run°(%s) {%s}", strings.Join(params, ", "), g.body(params[len(aliased):]))

	calls := strings.Join(setUp, "\n") + "\n"
	for range 3 {
		calls += fmt.Sprintf("try(func() { run°(%s) })\nshow(%s)\n", g.expand(strings.Join(args, ", "), ""), strings.Join(state, ", "))
	}
	return calls
}

// variableTypes returns each type once, and at times more integers and floats than there are registers.
func (g *loopGen) variableTypes() []string {
	types := slices.Clone(g.types)
	for range []int{0, 2, 4, 12, 36}[g.IntN(5)] {
		types = append(types, g.one("int", "float64", "float64", g.types[2]))
	}
	return types
}

// body returns that of the main function, which shows its variables at the end.
func (g *loopGen) body(params []string) (text string) {
	var names []string
	for _, p := range params {
		names = append(names, strings.Fields(p)[0])
	}
	if g.IntN(4) == 0 { // These must be right at a panic too.
		text = fmt.Sprintf("\ndefer func() { show(%s) }()", strings.Join(names[:2], ", "))
	}
	g.nesting, g.turns = 2, 3
	text += g.sequence(g.IntN(3)) + "for turn := range 3 { _ = turn"
	outer := g.scope
	g.add("turn", "int", false)
	text += g.sequence(3+g.IntN(4)) + g.mixing(params) + "}"
	g.scope = outer
	if g.IntN(10) == 0 { // Machine code leaves a long loop now and then, to look for an interrupt.
		g.depth, g.mayPanic = 0, false
		text += g.expand("\nfor §i := range 1100 { #int += §i ^ $int; "+g.mixing(params)+"}", "")
	}
	return text + g.sequence(g.IntN(2)) + "show(" + strings.Join(names, ", ") + ")\n"
}

// mixing returns statements that keep every number alive and changing around a loop.
func (g *loopGen) mixing(params []string) (text string) {
	previous := map[string]string{}
	for _, p := range params {
		name, typ, _ := strings.Cut(p, " ")
		if previous[typ] != "" && (isInteger(typ) || isFloat(typ)) {
			text += fmt.Sprintf("%s %s %s; ", name, g.one("+=", "-="), previous[typ])
		}
		previous[typ] = name
	}
	return text + "\n"
}

// callee declares two functions of one signature, and lets later code call them directly, as methods,
// or through a variable that changes. It returns the statement that sets that variable.
func (g *loopGen) callee() (setUp string) {
	pure := g.IntN(3) > 0
	var params, holes, results []string
	for k := range []int{1, 1, 2, 2, 3, 4, 14, 26}[g.IntN(8)] {
		typ := g.one(g.types...)
		params, holes = append(params, fmt.Sprintf("a%d %s", k, typ)), append(holes, "$"+typ)
	}
	for len(results) == 0 || !pure && g.IntN(2) == 0 {
		results = append(results, g.one(g.types...))
	}
	signature := "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
	name, first := g.name("f")+"°", g.calleeBody(params, results, pure)
	call := name + "(" + strings.Join(holes, ", ") + ")"
	switch g.IntN(4) {
	case 0:
		g.declare("func %s%s {%s}", name, signature, first)
	case 1:
		g.declare("type T%s struct{ pad int }\nvar r%[1]s T%[1]s\nfunc (%sT%[1]s) M%[3]s {%s}", name, g.one("", "*"), signature, first)
		call = "r" + name + ".M" + strings.TrimPrefix(call, name)
	case 2:
		g.declare("var %s func%s\nfunc a%[1]s%[2]s {%s}\nfunc b%[1]s%[2]s {%[4]s}", name, signature, first, g.calleeBody(params, results, pure))
		setUp = name + " = a" + name
		g.statements = append(g.statements, fmt.Sprintf("effect if $bool { %s = «a¦b¦b»%[1]s }", name))
	default:
		g.declare("var %s interface{ M%s }\ntype A%[1]s int\ntype B%[1]s struct{ pad int }\nfunc (A%[1]s) M%[2]s {%s}\nfunc (*B%[1]s) M%[2]s {%[4]s}",
			name, signature, first, g.calleeBody(params, results, pure))
		setUp, call = name+" = A"+name+"(0)", name+".M"+strings.TrimPrefix(call, name)
		g.statements = append(g.statements, fmt.Sprintf("effect if $bool { %s = «A%[1]s(1)¦new(B%[1]s)» }", name))
	}
	if pure {
		g.forms[results[0]] = append(g.formsOf(results[0]), call, call)
		g.statements = append(g.statements, "#"+results[0]+" = "+call)
		return setUp
	}
	var names, uses []string
	for k, typ := range results {
		names = append(names, fmt.Sprintf("§r%d", k))
		uses = append(uses, "#"+typ+" = "+names[k])
	}
	statement := "effect " + strings.Join(names, ", ") + " := " + call + "; " + strings.Join(uses, "; ")
	g.statements = append(g.statements, statement, statement)
	return setUp
}

func (g *loopGen) calleeBody(params, results []string, pure bool) string {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.terms = slices.Clone(g.terms)
	for i := range g.terms {
		g.terms[i].writable = g.terms[i].writable && !pure
	}
	for _, p := range params {
		name, typ, _ := strings.Cut(p, " ")
		g.add(name, typ, true)
	}
	leave := "return $" + strings.Join(results, ", $")
	g.pure, g.exits, g.nesting, g.turns = pure, []string{leave}, g.IntN(2), maxTurns/8
	text := g.sequence(g.IntN(3))
	g.depth, g.mayPanic = 2, false
	return text + g.expand(leave, "") + "\n"
}

// An aliasing is memory of one type that is reached in many ways: by slices, by pointers to
// elements, fields and variables, and by pointers that are converted to other types.
type aliasing struct{ suffix, typ string }

func (a aliasing) fill(template string) string {
	return strings.NewReplacer("‡", a.suffix, "@T", a.typ, "$T", "$"+a.typ, "#T", "#"+a.typ).Replace(template)
}

// Every slice has at least three elements, and no pointer is nil.
const (
	aliasingSlice     = "«w‡°.data[:7]¦w‡°.data[1:6]¦w‡°.data[2:]¦w‡°.recs[0].v[:]¦w‡°.array[:]»"
	aliasingPointer   = "&«w‡°.data[«0¦1¦2¦3»]¦w‡°.recs[0].«a¦b¦v[1]»¦w‡°.array[«0¦2»]¦w‡°.one»"
	aliasingArguments = aliasingSlice + ", " + aliasingSlice + ", " + aliasingPointer + ", (*Named‡°)(" + aliasingPointer + "), &w‡°.recs[«0¦0¦1»], " +
		"(*Twin[@T])(&w‡°.recs[0]), (*[3]@T)(" + aliasingSlice + ")"
)

// declare declares the variables, and returns the statements that set them.
func (a aliasing) declare(g *loopGen) string {
	g.declare("%s", a.fill("type Named‡° @T\nvar w‡° World[@T]\nvar h‡° Holder[@T]"))
	g.addAll(a.fill(`=w‡°.one:@T; =w‡°.data[«0¦1¦2¦3»]:@T; =w‡°.array[«0¦2¦$int&3»]:@T; =w‡°.recs[0].«a¦v[1]»:@T;
		=(*h‡°.p):@T; =h‡°.s[«0¦2»]:@T; =h‡°.r.«a¦b»:@T; =risk h‡°.s[$int&3]:@T`))
	return g.expand(a.fill("w‡°.Fill(func() @T { return "+g.sample(a.typ)+" })\nh‡° = Holder[@T]{"+aliasingPointer+", "+aliasingSlice+", &w‡°.recs[0]}"), "")
}

// parameters puts those of the main function in scope, and returns their declaration.
func (a aliasing) parameters(g *loopGen) string {
	g.addAll(a.fill(`=s‡[«0¦1¦2»]:@T; =t‡[«0¦1¦len(t‡)-1»]:@T; =s‡[uint($int)%uint(len(s‡))]:@T; =risk s‡[$int&7]:@T; =(*p‡):@T; @T(*q‡):@T;
		=r‡.«a¦b¦v[1]»:@T; r‡.Get():@T; =u‡.«a¦b¦v[1]»:@T; =a‡[«0¦1¦2»]:@T`))
	for _, line := range g.someLines(sharedMemory) {
		g.statements = append(g.statements, a.fill(line))
	}
	return a.fill("s‡, t‡ []@T, p‡ *@T, q‡ *Named‡°, r‡ *Rec[@T], u‡ *Twin[@T], a‡ *[3]@T")
}
