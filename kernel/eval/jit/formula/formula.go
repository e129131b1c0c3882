// Package formula writes functions of the packages math and math/bits in line, with the bits that a call would give.
//
// Some are single instructions, or follow exactly from them. The elementary functions repeat the
// arithmetic of package math without its branches. That arithmetic depends on the processor and on the
// release of Go, so each is compared with the real function before its first use, and called if it differs.
package formula

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
)

// Emit emits a call of a compiled function, which is named as "math.Exp", and returns the
// words of its results. It returns nil if the function is not one that it knows.
func Emit(b *lir.Builder, name string, function reflect.Value, args []*lir.Value) []*lir.Value {
	if exact := exactForms[name]; exact != nil {
		if results := exact(expr{b, lir.F64}, args); results != nil {
			return results
		}
	}
	if f := formulaOf(name, function); f != nil {
		return []*lir.Value{b.Emit(lir.Value{Op: lir.Math, Type: lir.F64, Args: args, Formula: f, Site: b.Site})}
	}
	return nil
}

// An inlineForm is a [lir.Formula.Inline].
type inlineForm func(e expr, args []*lir.Value) (*lir.Value, []lir.Test)

var formulas sync.Map // name -> *lir.Formula

// formulaOf returns the formula of a function of package math that takes and gives only float64.
func formulaOf(name string, function reflect.Value) *lir.Formula {
	t := function.Type()
	in := []lir.Type{lir.F64, lir.F64, lir.F64}[:min(t.NumIn(), 3)]
	float := reflect.TypeFor[float64]()
	if !strings.HasPrefix(name, "math.") || t != reflect.FuncOf([]reflect.Type{float, float, float}[:len(in)], []reflect.Type{float}, false) {
		return nil
	}
	if f, ok := formulas.Load(name); ok {
		return f.(*lir.Formula)
	}
	value := reflect.New(t)
	value.Elem().Set(function)
	callee, pointer := lir.InRegisters(lir.Nothing, in, []lir.Type{lir.F64}), *(*unsafe.Pointer)(value.UnsafePointer())
	f := &lir.Formula{Call: func(b *lir.Builder, args []*lir.Value) *lir.Value {
		return b.Call(callee, b.Pointer(pointer), args...)[0]
	}}
	if form := inlineForms[name]; form != nil && (len(in) > 1 || !compilerFuses()) {
		trial := *f
		trial.Inline = func(b *lir.Builder, args []*lir.Value) (*lir.Value, []lir.Test) {
			return form(expr{b, args[0].Type}, args)
		}
		trusted := sync.OnceValue(func() bool { return agrees(&trial, len(in)) })
		f.Inline = func(b *lir.Builder, args []*lir.Value) (*lir.Value, []lir.Test) {
			if !trusted() {
				return nil, nil
			}
			return trial.Inline(b, args)
		}
	}
	stored, _ := formulas.LoadOrStore(name, f)
	return stored.(*lir.Formula)
}

// compilerFuses reports whether gc has fused products with sums, as it does on arm64 and with GOAMD64=v3. The series
// of package math, which are the functions of one argument, then differ from ours, and some too seldom for [agrees].
func compilerFuses() bool { return multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0 }

//go:noinline
func multiplyAdd(x, y, z float64) float64 { return x*y + z }

// agrees compares the inline form of a formula with its call. Any other sequence of roundings
// would differ at a fair share of these points.
func agrees(formula *lir.Formula, arity int) bool {
	const points = 512
	f := new(lir.Func)
	b := f.At(f.NewBlock())
	args := []*lir.Value{b.Emit(lir.Value{Op: lir.Param, Type: lir.F64}), b.Float(lir.F64, -7)}[:arity]
	b.End(lir.Return, b.Emit(lir.Value{Op: lir.Math, Type: lir.F64, Args: args, Formula: formula}), formula.Call(b, args))
	opt.Tidy(f)
	code, err := jit.Compile(f, jit.Options{})
	if err != nil {
		return false
	}
	random := rand.New(rand.NewPCG(1, 2))
	borders := []float64{math.Sqrt2, math.Sqrt2 / 2, math.Sqrt2 - 1, math.Sqrt2/2 - 1, math.Pi / 4}
	for i := range points {
		words := [2]float64{math.Ldexp(random.NormFloat64(), random.IntN(10)-4)}
		if i < len(borders) {
			words[0] = borders[i]
		}
		if code.Run(nil, unsafe.Pointer(&words), nil); math.Float64bits(words[0]) != math.Float64bits(words[1]) {
			return false
		}
	}
	return true
}
