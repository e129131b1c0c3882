package eval_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// These programs have one loop over data, of the kind whose turns could run side by side in
// vector lanes, or nearly could. In the templates † is what the data's names begin with.

// laneData are the names and types of the data. Each slice has n elements and each row four,
// but for short°, for the rows at one place and for weights°. Only ks° may hold a bad index.
var laneData = []string{
	"n° int", "a° @T", "b° float64", "p° *@T", "xs° []@T", "ys° []@T", "zs° []@T", "short° []@T", "weights° []@T", "fs° []float64", "ks° []int",
	"flags° []bool", "small° []@I", "rows° [][]@T", "recs° []Rec[@T]", "vecs° [][3]@T",
}

const laneTerms = `i:int; †xs°[i]:@T; †xs°[i]:@T; †ys°[i]:@T; †zs°[i]:@T; †fs°[i]:float64; †ks°[i]:int; †flags°[i]:bool; †small°[i]:@I; @T(†small°[i]):@T;
	†rows°[i][«0¦1¦2»]:@T; †recs°[i].«a¦b¦v[1]»:@T; †vecs°[i][«0¦1¦2»]:@T; @T(i):@T; (*†p°):@T; †xs°[0]:@T; †xs°[†n°-1-i]:@T; †xs°[(i+1)%†n°]:@T;
	risk †short°[i]:@T; risk †rows°[i][3]:@T; risk †xs°[†ks°[i]]:@T; risk †xs°[i+1]:@T`

// laneLoops are the heads of the loop, each with the terms that it adds.
const laneLoops = `
for i := range †«n¦xs¦ys»° {⟨
for i := «0¦0¦1¦3»; i < «†n°¦len(†xs°)»; i++ {⟨
for i, x := range †«xs¦ys»° { _ = x⟨x:@T; x:@T
for i, x := range †xs° { _ = x⟨x:@T; x:@T
for i := 1; i < †n°-1; i++ {⟨†xs°[i-1]:@T; †xs°[i+1]:@T; †ys°[i-1]:@T
for i, row := range †rows° { _ = row⟨row[0]:@T; row[1]:@T; row[2]:@T; risk row[3]:@T
for i, r := range †recs° { _ = r⟨r.a:@T; r.b:@T; r.v[«0¦2»]:@T; int(r.tag):int
for i := range †recs° { r := &†recs°[i]; _ = r⟨r.a:@T; r.Get():@T; r.v[«0¦2»]:@T
for i, q := range †vecs° { _ = q⟨q[0]:@T; q[1]:@T; q[2]:@T
for i := «†n° - 1; i >= 0; i--¦0; i < †n°; i += 2¦0; i <= †n°-1; i++» {⟨
`

const laneReductions = `
sum += $T
sum «+=¦-=» $T * $T
sum = $T + sum
other += $float64
other *= $float64
sum = sum*?T + $T
«total°¦*†p°» += $T
least = «min¦max»(least, $T)
other = math.«Min¦Max»(other, $float64)
if §v := $T; §v «<¦<=¦>» least { «least = §v¦least, at = §v, i» }
if $bool { count++ }
count += $int
count «^=¦|=» $int
if $bool { sum += $T }
if $bool { sum += $T } else { «sum -=¦least +=» $T }
if $bool { at = i }
least = $T
`

const laneStores = `
†«ys¦zs»°[i] = $T
†«xs¦ys¦zs»°[i] «+=¦*=» $T
if $bool { †ys°[i] = $T }
†fs°[i] = $float64
†flags°[i] = $bool
†small°[i] = @I($int)
†«rows°[i][«0¦2»]¦recs°[i].«a¦v[1]»¦vecs°[i][«0¦2»]» «=¦+=» $T
†zs°[i] = sum
effect †xs°[i], †zs°[i] = †zs°[i], $T
risk †«short°[i]¦ys°[†ks°[i]]¦rows°[i][3]» += $T
`

const laneControl = `
if $bool { ¶⟨⟩ }
if $bool { continue }
if i == †ks°[0] { continue }
if $bool { ¶⟨⟩ } else { ¶⟨⟩ }
§v := $T; if $bool { §v = $T }; { ¶⟨§v:@T; §v:@T⟩ }; sum += §v
§z := @T(0); for §j, §w := range †weights° { §z += §w * †rows°[i][§j] }; { ¶⟨§z:@T; §z:@T⟩ }; sum += §z
§z := @T(0); for §j := range 3 { §d := †vecs°[i][§j] - †vecs°[0][§j]; §z += §d * §d }; { ¶⟨§z:@T; §z:@T⟩ }; sum += §z
for §j := range «3¦i % 4¦len(†weights°)» { _ = §j; ¶3⟨§j:int; †rows°[i][§j]:@T; †vecs°[i][§j]:@T⟩ }
for _, §v := range †xs°[«:min(i, 9)¦max(i, †n°-9):»] { _ = §v; ¶9⟨§v:@T; §v:@T⟩ }
risk if $bool && i > †n°/2 { panic(i) }
risk count += 1000 / (†ks°[i] + 1)
`

// laneHazards pair a fault at one place of the data with the statement that meets it.
var laneHazards = [][2]string{
	{"short° = short°[:k]", "«sum += †short°[i] * $T¦†short°[i] = $T¦if $bool { sum += †short°[i] }»"},
	{"rows°[k] = rows°[k][:3]", "«sum += †rows°[i][3] * $T¦†rows°[i][3] = $T¦if $bool { sum += †rows°[i][3] }»"},
	{"ks°[k] = «-1¦n»", "«sum += †xs°[†ks°[i]]¦†zs°[†ks°[i]] += $T»"},
	{"ks°[k] = -1", "«count += 1000 / (†ks°[i] + 1)¦if †ks°[i] < 0 { panic(i) }»"},
}

// unusual matches the forms and terms that are the likeliest to keep a loop out of lanes.
var unusual = regexp.MustCompile(`\$[NIU]\b|%|°-1-i|small°|flags°|ordinary|\$bool «==`)

const laneSetUp = `
next := func() @T { return SAMPLE }
store := column(2*n+16, next)
n°, a°, b°, p° = n, next(), number(), «new(@T)¦new(@T)¦&total°¦&store[8+n/2]»
xs°, ys°, zs° = store[8:][:n], «column(n, next)¦column(n, next)¦store[«0¦4¦5¦7¦8¦9¦10¦11¦12¦16¦8+n»:][:n]», column(n, next)
short°, weights°, fs°, ks°, flags°, small° = column(n, next), column(«1¦2¦3», next), column(n, number), rng.Perm(n), make([]bool, n), make([]@I, n)
rows°, recs°, vecs° = make([][]@T, n), make([]Rec[@T], n), make([][3]@T, n)
for i := range n {
	rows°[i] = «column(4, next)¦column(4, next)¦store[i:][:4]¦store[i/2*4:][:4]»
	flags°[i], small°[i], vecs°[i] = integer()&1 == 0, @I(integer()), [3]@T{next(), next(), next()}
	recs°[i] = Rec[@T]{uint8(i), next(), next(), vecs°[i]}
}
if k := rng.IntN(n + 1); k < n && round%2 == 1 {
	HAZARD
	«fs°[k] = special(); xs°[k], rows°[k][1], recs°[k].a = SPECIAL, SPECIAL, SPECIAL¦»
}
try(func() { show(CALL) })
show(total°, *p°, store, ys°, zs°, short°)
show(fs°, flags°, small°, rows°, recs°, vecs°)
`

// laneProgram declares such a loop, and returns the statements that run it on data of several lengths.
func (g *loopGen) laneProgram() string {
	typ := g.one("float64", "float64", "float64", "float64", "float64", "float32", "int", "int32")
	prefix := g.one("", "", "", "d.")
	fill := strings.NewReplacer("†", prefix, "@T", typ, "$T", "$"+typ, "?T", "?"+typ, "@I", g.one("int8", "uint8", "int16", "int32", "uint32")).Replace
	g.types, g.nesting, g.turns = []string{typ}, 2, 1
	g.forms["float64"], g.forms["float32"] = g.someLines(floatForms), g.someLines(floatForms)
	plain := g.IntN(3) > 0
	if plain {
		g.forms["float64"], g.nesting = slices.DeleteFunc(g.forms["float64"], unusual.MatchString), 1
		g.forms["int"] = []string{"$T «+¦-¦*¦&¦^» «$T¦3»"}
		g.forms["bool"] = append(slices.DeleteFunc(g.someLines(boolForms), unusual.MatchString), "$float64 «<¦>=¦==¦!=» $float64")
	}
	g.addAll(fill("†n°:int; †a°:@T; †b°:float64; total°:@T"))
	if g.IntN(3) == 0 {
		g.statements = []string{"#T = $T"}
		g.laneCallee(typ, fill)
	}

	g.statements = g.someLines(fill(laneReductions))
	if g.IntN(2) == 0 {
		g.statements = append(g.statements[:g.IntN(len(g.statements))], g.someLines(fill(laneStores))...)
	}
	if g.IntN(3) > 0 {
		g.statements = append(g.statements, g.someLines(fill(laneControl))...)
	}
	for _, t := range strings.Split(fill(laneTerms), ";") {
		if g.IntN(3) == 0 && (!plain || !unusual.MatchString(t)) || strings.HasPrefix(t, "i:") {
			g.addAll(t)
		}
	}
	if g.IntN(6) == 0 { // A turn then depends on the last.
		g.addAll(fill("sum:@T; least:@T; count:int"))
	}
	if g.IntN(5) == 0 {
		g.exits = []string{"break", "return"}
	}
	head, terms, _ := strings.Cut(g.one(strings.Split(strings.TrimSpace(fill(laneLoops)), "\n")...), "⟨")
	g.addAll(fill("†xs°[i]:@T; ") + terms)
	body := g.expand("\n«¦¦¦defer func() { show(sum, count) }()»\nleast, other = "+prefix+"a°, 1\n"+head+"; _ = i", "") + g.sequence(1+g.IntN(3))
	hazard := laneHazards[g.IntN(len(laneHazards))]
	if g.IntN(3) == 0 {
		g.depth, g.mayPanic = 1, false
		body += g.expand(fill(hazard[1]), typ)
	}
	call := g.laneFunction(prefix, fill, body+g.sequence(g.IntN(2))+"}\nreturn\n")

	lengths := []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 19, 31, 32, 33, 41, 64, 67}
	g.Shuffle(len(lengths), func(i, j int) { lengths[i], lengths[j] = lengths[j], lengths[i] })
	if lengths[3] = 20 + g.IntN(20); g.IntN(25) == 0 {
		lengths[3] = 1030
	}
	special := typ + "(special())"
	if isInteger(typ) {
		special = "math.MinInt32"
	}
	setUp := strings.NewReplacer("SAMPLE", g.sample(typ), "SPECIAL", special, "HAZARD", hazard[0], "CALL", call).Replace(fill(laneSetUp))
	return fmt.Sprintf("for round, n := range %#v {%s}\n", lengths[:4], g.expand(setUp, ""))
}

// laneCallee declares a small function for the loop to call.
func (g *loopGen) laneCallee(typ string, fill func(string) string) {
	outer := g.scope
	g.terms = nil
	g.addAll(fill("len(words):int; scale:float64; total°:@T"))
	g.declare("func f°(a0, a1 %s) %[1]s {%s}", typ, g.calleeBody([]string{"a0 " + typ, "a1 " + typ}, []string{typ}, true))
	g.declare("var v° = f°")
	g.scope = outer
	g.forms[typ] = append(g.formsOf(typ), slices.Repeat([]string{"«f¦f¦v»°($T, $T)"}, 3)...)
}

// laneFunction declares the function, which finds its data in the variables of the package, in a
// receiver, in parameters or in captured variables. It returns the call.
func (g *loopGen) laneFunction(prefix string, fill func(string) string, body string) string {
	var names []string
	for _, d := range laneData {
		names = append(names, strings.Fields(d)[0])
	}
	list, args, results := fill(strings.Join(laneData, "; ")), strings.Join(names, ", "), fill("(sum, least @T, other float64, count, at int)")
	g.declare("var (%s; %s)", list, fill("total° @T"))
	params := strings.ReplaceAll(list, ";", ",")
	switch choice := g.IntN(3); {
	case prefix != "":
		g.declare("type Data° struct { %s }\nfunc (d *Data°) Run() %s {%s}", list, results, body)
		return "(&Data°{" + args + "}).Run()"
	case choice == 0:
		g.declare("func run°() %s {%s}", results, body)
		return "run°()"
	case choice == 1:
		g.declare("func run°(%s) %s {%s}", params, results, body)
		return "run°(" + args + ")"
	}
	g.declare("func run°(%s) func() %s { return func() %[2]s {%s} }", params, results, body)
	return "run°(" + args + ")()"
}
