package eval_test

import (
	"fmt"
	"slices"
	"strings"
)

// integerBits holds the bits of each integer type, which are negative if it is signed.
var integerBits = map[string]int{
	"int": -64, "int8": -8, "int16": -16, "int32": -32, "int64": -64, "Count": -16,
	"uint": 64, "uint8": 8, "uint16": 16, "uint32": 32, "uint64": 64,
}

func isInteger(typ string) bool { return integerBits[typ] != 0 }
func isFloat(typ string) bool   { return slices.Contains(floatTypes, typ) }
func isComplex(typ string) bool { return strings.HasPrefix(typ, "complex") }

// The first line of each table is in every program, and cannot panic.

const integerForms = `
$T «+¦-¦*¦^» $T
$T «+¦-¦*¦&¦|¦^¦&^» $T
$T «+¦-¦*¦&¦|¦^¦&^» ?T
?T «-¦*¦&^» $T
$T + ?T «+¦-» ?T
$T*?T + $T
$T «*¦+¦&¦|¦<<» «0¦1»
«-¦^»$T
$T «/¦%» ?T
$T «/¦%» ?T
$T «/¦%» «1¦2¦4¦8¦64¦3¦7¦10»
($T%«3¦8¦10» + «3¦8¦10») % «3¦8¦10»
«$T¦?T» «/¦%» ($T | 1)
risk $T «/¦%» $T
$T «<<¦>>» «1¦3¦7¦8¦15¦16¦31¦32¦33¦63¦64¦70»
$T << «3¦8¦24» >> «3¦8¦24»
«$T¦?T» «<<¦>>» («$I & «7¦31¦63¦71»¦uint8($I)¦uint64($I)»)
risk $T «<<¦>>» ($I % 70)
«min¦max»($T, «$T¦?T»«¦, $T»)
choose($bool, $T, «$T¦?T»)
abs($T)
@T($I)
@T(«int8¦uint8¦int16¦uint16¦int32¦uint32»($T))
@T(int64(tame($float64) * 100))
@T(«$float64¦$float32»)
@T(«int¦uint64¦int32¦uint32»($float64 * «1¦1e9¦1e18¦1e19»))
@T(bits.«OnesCount¦LeadingZeros¦TrailingZeros¦Len¦Reverse¦ReverseBytes»«(uint¦64(uint64¦32(uint32¦16(uint16»($T)))
@T(bits.«OnesCount¦LeadingZeros¦TrailingZeros¦Len¦Reverse»8(uint8($T)))
@T(bits.RotateLeft«64(uint64¦32(uint32¦16(uint16¦8(uint8»($T), «$int¦5¦-3¦64»))
@T(«math.Float64bits(ordinary($float64))¦math.Float32bits(float32(ordinary($float64)))»)
@T(len($string))
risk @T($string[«0¦2¦$int&3»])
func() @T { return $T }()
`

// The sign and the payload of a NaN depend on the order of operands, so ordinary hides them
// from all that could see them.
const floatForms = `
$T «+¦-¦*» $T
$T «+¦-¦*¦/» $T
$T «+¦-¦*¦/» ?T
?T «+¦-¦*¦/» $T
$T*$T «+¦-» $T
$T + ?T + ?T
$T * ?T «*¦/» ?T
«$T + 0¦$T - 0¦0 - $T¦$T * 0¦$T * 1¦$T / 1¦$T * -1»
-$T
«min¦max»($T, «$T¦?T¦0»)
choose($bool, $T, «$T¦?T»)
@T($N)
@T(«float32($T)¦uint64($I)¦uint32($I)»)
@T(math.«Exp¦Sin¦Cos¦Log1p¦Log»(float64($T)))
@T(math.«Log¦Log1p¦Sqrt»(math.Abs(float64($T))))
@T(math.«Log1p(math.Exp¦Exp(-math.Abs»(float64($T))))
@T(math.«Round¦Floor¦Ceil¦Trunc¦RoundToEven¦Sqrt¦Abs»(float64($T)))
@T(math.Pow(«float64($T)¦math.Abs(float64($T))», «2¦2¦3¦4¦6¦12¦-1¦-2¦-6¦0.5¦-0.5¦1.5¦0¦1»))
@T(math.«Min¦Max»(float64($T), «float64($T)¦0¦1»))
@T(math.FMA(float64($T), $float64, $float64))
@T(math.Copysign(«float64($T)¦1», ordinary($float64)))
`

// otherFloatForms are those that vector lanes are unlikely to take.
const otherFloatForms = `
@T(tame(float64($T)))
@T(math.«Tanh¦Atan¦Expm1¦Erf¦Cbrt¦Log2¦Tan»(float64($T)))
@T(math.«Hypot¦Pow¦Dim»(float64($T), $float64))
@T(math.Float64frombits(uint64($int)))
@T(«real¦imag¦cmplx.Abs»($complex128))
@T(«real¦imag»($complex64))
func() @T { return $T }()
`

const complexForms = `
$T «+¦-¦*» $T
$T «+¦-¦*¦/» «$T¦?T»
-$T
@T(complex($float64, «$float64¦0»))
@T(complex($float32, $float32))
@T(«$complex64¦$complex128»)
@T(cmplx.Conj(complex128($T)))
choose($bool, $T, $T)
`

const boolForms = `
$N «<¦<=¦>¦>=¦==¦!=» «$N¦?N»
$float64 «<¦<=¦>¦>=» «$float64¦?float64¦0»
$I «&1¦%2¦%3¦&4» «==¦!=» 0
$bool «&&¦||» $bool
!$bool
$bool «==¦!=» $bool
«math.IsNaN($float64)¦math.IsInf($float64, «0¦1¦-1»)¦math.Signbit(ordinary($float64))»
$U «==¦!=» $U
`

const stringForms = `
clip($T + «$T¦?T¦$T + $T»)
word($int)
«min¦max»($T, $T)
choose($T «<¦<=¦==» $T, $T, ?T)
string(rune($int «& 0x7ff¦% 0x120000»))
string(«[]byte¦[]rune»(clip($T)))
strconv.Itoa($int)
risk $T[«1:¦:2¦1:3¦$int&3:»]
`

// formsOf returns the forms that this program uses for the expressions of a type.
func (g *loopGen) formsOf(typ string) []string {
	if g.forms[typ] == nil {
		switch {
		case isInteger(typ):
			g.forms[typ] = g.someLines(integerForms)
		case isFloat(typ):
			g.forms[typ] = append(g.someLines(floatForms), g.someLines(otherFloatForms)...)
		case isComplex(typ):
			g.forms[typ] = g.someLines(complexForms)
		case typ == "bool":
			g.forms[typ] = g.someLines(boolForms)
		default:
			g.forms[typ] = g.someLines(stringForms)
		}
	}
	return g.forms[typ]
}

// substitute returns a form for a type of which no term is in scope. There is always an int and a float64.
func (g *loopGen) substitute(typ string) string {
	switch {
	case isInteger(typ):
		return "@T($int)"
	case isFloat(typ):
		return "@T($float64)"
	case isComplex(typ):
		return "@T(complex($float64, $float64))"
	case typ == "bool":
		return "($float64 < $float64)"
	case typ == "string":
		return "word($int)"
	}
	return "(@T{})"
}

func (g *loopGen) constant(typ string) string {
	switch {
	case isInteger(typ):
		return typ + "(" + g.integerConstant(integerBits[typ]) + ")"
	case isFloat(typ):
		return typ + "(" + g.one("0.5", "2", "1", "-1", "3", "0.1", "-0.75", "10", "0.25", "1e-3", "1.7", "6.9") + ")"
	case isComplex(typ):
		return typ + "(" + g.one("1i", "2", "0.1 - 3i") + ")"
	case typ == "bool":
		return "true"
	case typ == "string":
		return g.one(`"a"`, `"βb"`, `"\xff"`)
	}
	return "(" + typ + "{})"
}

// integerConstant favours the edges of the type, of immediate operands and of division by multiplication.
func (g *loopGen) integerConstant(bits int) string {
	signed := bits < 0
	if signed {
		bits = -bits - 1
	}
	largest, power := ^uint64(0)>>(64-bits), uint64(1)<<g.IntN(bits)
	choices := []uint64{1 + g.Uint64N(12), 1 + g.Uint64N(12), 1 + g.Uint64N(127), power, power + 1, 2*power - 1, largest, 1 + g.Uint64N(largest)}
	switch c := choices[g.IntN(len(choices))]; {
	case signed && g.IntN(30) == 0:
		return fmt.Sprint("-", largest+1)
	case signed && g.IntN(4) == 0:
		return fmt.Sprint("-", c)
	default:
		return fmt.Sprint(c)
	}
}

// sample returns an expression that draws a value as the program runs, so that no compiler knows it.
func (g *loopGen) sample(typ string) string {
	switch {
	case isInteger(typ):
		return typ + "(integer())"
	case isFloat(typ):
		return typ + "(number())"
	case isComplex(typ):
		return typ + "(complex(number(), number()))"
	case typ == "bool":
		return "(integer()&1 == 0)"
	case typ == "string":
		return "word(int(integer()))"
	}
	return "new" + typ + "()"
}

// aggregate declares a struct or an array type of the types in scope, from one word to dozens.
func (g *loopGen) aggregate() string {
	typ := g.name("S") + "°"
	var literal, samples []string
	if g.IntN(3) == 0 {
		elem, n := g.one(g.types...), []int{1, 2, 3, 4, 5, 16, 17, 20}[g.IntN(8)]
		if g.parts[elem] != nil {
			n = min(n, 3)
		}
		g.declare("type %s [%d]%s", typ, n, elem)
		g.declare("func new%s() (a %[1]s) { for i := range a { a[i] = %s }; return }", typ, g.sample(elem))
		g.parts[typ] = []term{{text: fmt.Sprintf("[«0¦%d¦%d»]", n/2, n-1), typ: elem}, {text: fmt.Sprintf("[uint($int)%%%d]", n), typ: elem}}
		literal = slices.Repeat([]string{"$" + elem}, min(n, 3))
	} else {
		var fields []string
		for k := range []int{1, 2, 3, 4, 6, 9, 18}[g.IntN(7)] {
			field := g.one(g.types...)
			if g.parts[field] != nil && k > 2 {
				field = "int"
			}
			fields, samples = append(fields, fmt.Sprintf("f%d %s", k, field)), append(samples, g.sample(field))
			g.parts[typ] = append(g.parts[typ], term{text: fmt.Sprint(".f", k), typ: field})
			if len(literal) < 3 && g.IntN(4) > 0 {
				literal = append(literal, fmt.Sprintf("f%d: $%s", k, field))
			}
		}
		g.declare("type %s struct { %s }", typ, strings.Join(fields, "; "))
		g.declare("func new%s() %[1]s { return %[1]s{%s} }", typ, strings.Join(samples, ", "))
	}
	g.forms[typ] = []string{"@T{" + strings.Join(literal, ", ") + "}", "choose($bool, $T, $T)", "$T"}
	return typ
}
