package native

import (
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

var operators = map[token.Token]lir.Op{
	token.ADD: lir.Add, token.SUB: lir.Sub, token.MUL: lir.Mul, token.QUO: lir.Div, token.REM: lir.Rem,
	token.AND: lir.And, token.OR: lir.Or, token.XOR: lir.Xor,
}

func (t *translator) binary(i *ssa.BinOp) (words, bool) {
	if i.Op.Precedence() == token.EQL.Precedence() {
		return t.comparison(i)
	}
	x, y := t.words(i.X), t.words(i.Y)
	switch kind := t.ops.HostOf(i).Kind(); kind {
	case reflect.String:
		return t.callHelper(concatenate, "joins strings", lir.Reads, slices.Concat(x, y)...), true
	case reflect.Complex64, reflect.Complex128:
		return t.complexOperation(i.Op, x, y), true
	case reflect.Float32, reflect.Float64:
		return words{t.Op(operators[i.Op], x[0], y[0])}, true
	default:
		return words{t.Extend(t.integerOperation(i, kind, x[0], y[0]), widths[kind])}, true
	}
}

func concatenate(a, b string) string {
	machine.Reserve(float64(len(a) + len(b)))
	return a + b
}

func (t *translator) integerOperation(i *ssa.BinOp, kind reflect.Kind, x, y *lir.Value) *lir.Value {
	op := operators[i.Op]
	switch i.Op {
	case token.AND_NOT:
		return t.Op(lir.And, x, t.Op(lir.Xor, y, t.Int(-1)))
	case token.QUO, token.REM:
		if t.require(t.NonZero(y), failDivide); !isSigned(kind) {
			op += lir.DivU - lir.Div
		}
	case token.SHL, token.SHR:
		if isSigned(t.ops.HostOf(i.Y).Kind()) {
			t.require(lir.Test{Cond: lir.Le, X: t.Int(0), Y: y}, failShift)
		}
		fits := lir.Test{Cond: lir.LtU, X: y, Y: t.Int(64)}
		if op = lir.Shl; i.Op == token.SHR && isSigned(kind) {
			return t.Op(lir.Shr, x, t.Select(fits, y, t.Int(63)))
		} else if i.Op == token.SHR {
			op = lir.ShrU
		}
		return t.Select(fits, t.Op(op, x, y), t.Int(0))
	}
	return t.Op(op, x, y)
}

func (t *translator) converted(to lir.Type, parts words) (all words) {
	for _, x := range parts {
		if x.Type != to {
			x = t.As(to, lir.Convert, x)
		}
		all = append(all, x)
	}
	return all
}

// complexOperation multiplies and divides in float64, as gc does.
func (t *translator) complexOperation(op token.Token, x, y words) words {
	if op == token.ADD || op == token.SUB {
		return words{t.Op(operators[op], x[0], y[0]), t.Op(operators[op], x[1], y[1])}
	}
	part := x[0].Type
	x, y = t.converted(lir.F64, x), t.converted(lir.F64, y)
	if op == token.QUO {
		return t.converted(part, t.callHelper(divideComplex, "", lir.Nothing, slices.Concat(x, y)...))
	}
	product := func(i, j int) *lir.Value { return t.Op(lir.Mul, x[i], y[j]) }
	return t.converted(part, words{t.Op(lir.Sub, product(0, 0), product(1, 1)), t.Op(lir.Add, product(0, 1), product(1, 0))})
}

func divideComplex(x, y complex128) complex128 { return x / y }

// ordered returns the test x op y.
func ordered(op token.Token, unsigned bool, x, y *lir.Value) lir.Test {
	if op == token.GTR || op == token.GEQ {
		x, y = y, x
	}
	cond := map[token.Token]lir.Cond{token.EQL: lir.Eq, token.NEQ: lir.Ne, token.LSS: lir.Lt, token.GTR: lir.Lt, token.LEQ: lir.Le, token.GEQ: lir.Le}[op]
	if unsigned && cond >= lir.Lt {
		cond += lir.LtU - lir.Lt
	}
	return lir.Test{Cond: cond, X: x, Y: y}
}

func (t *translator) comparison(i *ssa.BinOp) (words, bool) {
	for _, pair := range [][2]ssa.Value{{i.X, i.Y}, {i.Y, i.X}} {
		if c, ok := pair[1].(*ssa.Const); ok && c.IsNil() { // A slice or an interface is nil if its first word is.
			first := t.word(pair[0])
			return words{t.Set(ordered(i.Op, false, first, t.Const(first.Type, 0)))}, true
		}
	}
	s, x, y := t.shapeOf(i.X), t.words(i.X), t.words(i.Y)
	switch kind := s.Type.Kind(); {
	case kind == reflect.String:
		return words{t.Set(t.compareStrings(i.Op, x, y))}, true
	case s.Boxed || !comparesByWords(i.X.Type()):
		return nil, false
	case len(x) == 1:
		return words{t.Set(ordered(i.Op, isUnsigned64(kind), x[0], y[0]))}, true
	}
	equal := t.Int(1)
	for k := range x {
		equal = t.Op(lir.And, equal, t.Set(ordered(token.EQL, false, x[k], y[k])))
	}
	return words{t.Set(ordered(i.Op, false, t.Op(lir.Xor, equal, t.Int(1)), t.Int(0)))}, true
}

// comparesByWords reports whether two values of a type are equal exactly when their words are.
func comparesByWords(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if f.Name() == "_" || !comparesByWords(f.Type()) {
				return false
			}
		}
		return true
	case *types.Array:
		return comparesByWords(u.Elem())
	}
	return !types.IsInterface(t) && !ir.IsKind(t, types.IsString)
}

func (t *translator) unary(i *ssa.UnOp) (results words, ok bool) {
	switch i.Op {
	case token.ARROW:
		return nil, false
	case token.MUL:
		return t.dereference(i)
	case token.NOT:
		return words{t.Set(t.NonZero(t.word(i.X)).Not())}, true
	}
	for _, x := range t.words(i.X) {
		if i.Op == token.XOR {
			x = t.Op(lir.Xor, x, t.Int(-1))
		} else {
			x = t.Negate(x)
		}
		if x.Type == lir.Int {
			x = t.Extend(x, widths[t.ops.HostOf(i).Kind()])
		}
		results = append(results, x)
	}
	return results, true
}

// extreme is min or max of numbers.
func (t *translator) extreme(least bool, kind reflect.Kind, args words) *lir.Value {
	best := args[0]
	for _, x := range args[1:] {
		switch {
		case x.Type != lir.Int && least:
			best = t.Op(lir.Min, best, x)
		case x.Type != lir.Int:
			best = t.Negate(t.Op(lir.Min, t.Negate(best), t.Negate(x)))
		case least:
			best = t.Select(ordered(token.LSS, isUnsigned64(kind), x, best), x, best)
		default:
			best = t.Select(ordered(token.GTR, isUnsigned64(kind), x, best), x, best)
		}
	}
	return best
}

func (t *translator) convert(i *ssa.Convert) (words, bool) {
	from, to := t.shapeOf(i.X), t.shapeOf(i)
	if !ir.IsKind(i.X.Type(), types.IsNumeric) || !ir.IsKind(i.Type(), types.IsNumeric) {
		return nil, false
	}
	x, result := t.words(i.X), typeOf(to.Words[0])
	var tests []lir.Test // under which the instruction gives what Go does
	usual := t.converted(result, x)
	switch width := widths[to.Type.Kind()]; {
	case erase.IsInteger(from.Type) && result == lir.Int:
		return words{t.Extend(x[0], width)}, true
	case result != lir.Int && isUnsigned64(from.Type.Kind()):
		tests = []lir.Test{ordered(token.GEQ, false, x[0], t.Int(0))}
	case result != lir.Int:
		return usual, true
	case width != lir.Full:
		narrow := t.Extend(usual[0], width)
		tests, usual = []lir.Test{ordered(token.EQL, false, narrow, usual[0])}, words{narrow}
	case isSigned(to.Type.Kind()):
		tests = []lir.Test{ordered(token.NEQ, false, usual[0], t.Int(math.MinInt64))}
	default:
		tests = []lir.Test{ordered(token.LSS, true, usual[0], t.Int(math.MaxInt64))}
	}
	return t.Unless(tests, usual, func() words {
		return t.callHelper(ops.Converter(from.Type.Kind(), to.Type.Kind()), "", lir.Nothing, x...)
	}), true
}
