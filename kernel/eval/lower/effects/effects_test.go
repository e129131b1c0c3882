package effects_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/effects"
	"metrolab/kernel/eval/lower/lowertest"
	"metrolab/kernel/eval/machine"
)

const declarations = `package main
import ("math"; "os")
var (
	_, _  = math.Exp, os.Getpid
	total float64
	table map[int]float64
	queue chan float64
	shape interface{ Area() float64 }
	hook  func(float64) float64
)
func other(float64) float64
`

func TestWhatIsPure(t *testing.T) {
	for body, want := range map[string]bool{
		"_ = math.Exp(x) + s[0] + *p + total + table[1]":       true,
		"for _, v := range s { x = max(x, v) }":                true,
		"var a [3]struct{ v float64 }; a[len(s)].v = x":        true,
		"own := make([]float64, len(s)); copy(own[1:], s)":     true,
		`if x < 0 { panic("negative") }`:                       true,
		"for k := range table { x += float64(k) }":             true,
		"_ = [2]float64(s)[len(s)] + struct{ v float64 }{x}.v": true,
		"type kelvin float64; _ = kelvin(x)":                   true,
		"s[0] = x":                                             false,
		"*p = x":                                               false,
		"total++":                                              false,
		"table[1] = x":                                         false,
		"delete(table, 1)":                                     false,
		"copy(s, s[1:])":                                       false,
		"clear(s)":                                             false,
		"_ = append(s, x)":                                     false,
		"own := []*float64{p}; *own[0] = x":                    false,
		"q := new(float64); if x > 0 { q = p }; *q = x":        false,
		"queue <- x":                                           false,
		"<-queue":                                              false,
		"select { case <-queue: default: }":                    false,
		"go other(x)":                                          false,
		"defer other(x)":                                       false,
		"println(x)":                                           false,
		"os.Getpid()":                                          false,
		"shape.Area()":                                         false,
		"given(x)":                                             false,
		"fs := []func(float64) float64{given}; fs[len(s)](x)": false,
	} {
		pkg := lowertest.Check(t, declarations+"func f(x float64, s []float64, p *float64, given func(float64) float64) {"+body+"}").SSA()
		fn := pkg.Func("f")
		if got := effects.Purity(fn, lowertest.New(pkg).Builder(fn)) != nil; got != want {
			t.Errorf("%s: pure is %t, want %t", body, got, want)
		}
	}
}

func TestAnUnknownInstructionIsImpure(t *testing.T) {
	type unknown struct{ ssa.Instruction }
	fn := &ssa.Function{Blocks: []*ssa.BasicBlock{{Instrs: []ssa.Instruction{unknown{}}}}}
	if effects.Purity(fn, nil) != nil {
		t.Error("it is taken to be pure")
	}
}

func TestCalleesThatCanChangeAreListed(t *testing.T) {
	pkg := lowertest.Check(t, declarations+`
		func outer(scale float64, inner func(float64) float64) func(float64) float64 {
			return func(x float64) float64 { return scale * inner(hook(other(x))) }
		}`).SSA()
	n, fn := lowertest.New(pkg), pkg.Func("outer").AnonFuncs[0]
	b := n.Builder(fn)
	purity := effects.Purity(fn, b)
	if purity == nil {
		t.Fatal("the function is not pure")
	}
	if !slices.Equal(purity.Callees, []*machine.Func{n.Function(pkg.Func("other"))}) {
		t.Errorf("the callees are %v, want other", purity.Callees)
	}
	if len(purity.Variables) != 1 || !purity.Variables[0].Equal(b.Address(pkg.Var("hook"))) {
		t.Errorf("the variables are %v, want hook", purity.Variables)
	}
	if len(purity.Captured) != 1 || fn.FreeVars[purity.Captured[0]].Name() != "inner" {
		t.Errorf("the captured variables are %v of %v, want inner", purity.Captured, fn.FreeVars)
	}
}
