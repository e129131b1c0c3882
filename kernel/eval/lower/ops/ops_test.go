package ops_test

import (
	_ "embed"
	"math"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/lowertest"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

//go:embed cases_test.go
var cases string

// bySteps is the least back end that the package comment allows, for a function of one block.
func bySteps(b *ops.Builder, fn *ssa.Function) machine.Callable {
	return func(t *machine.Thread, args []reflect.Value) []reflect.Value {
		known := map[ssa.Value][]reflect.Value{}
		for i, param := range fn.Params {
			known[param] = args[i : i+1]
		}
		valuesOf := func(operands []ssa.Value) (values []reflect.Value) {
			for _, v := range operands {
				if c, ok := b.Constant(v); ok {
					known[v] = []reflect.Value{c}
				}
				values = append(values, machine.Copy(known[v][0]))
			}
			return values
		}
		for _, instr := range fn.Blocks[0].Instrs {
			b.At(instr)
			v, _ := instr.(ssa.Value)
			switch i := instr.(type) {
			case *ssa.Return:
				return valuesOf(i.Results)
			case *ssa.Extract:
				known[i] = known[i.Tuple][i.Index:]
			default:
				if ir.MadeSlice(v) {
					continue
				}
				step := b.Plan(instr)
				out := step.Op(&machine.Frame{Thread: t, Position: machine.Position{Site: b.Site()}}, valuesOf(step.Operands))
				for k, host := range b.Results(instr) {
					known[v] = append(known[v], machine.Copy(machine.Fit(out[k], host)))
				}
			}
		}
		return nil
	}
}

func TestStepsDoWhatGoDoes(t *testing.T) {
	pkg := lowertest.Check(t, cases).SSA()
	n := lowertest.New(pkg)
	s := []int{10, 20, 30, 40}[:3]
	var pairs, triples, texts [][]any
	for i := -1; i <= 5; i++ {
		for j := -1; j <= 5; j++ {
			pairs, texts = append(pairs, []any{s, i, j}), append(texts, []any{"abc", i, j})
			for k := -1; k <= 5; k++ {
				triples = append(triples, []any{s, i, j, k})
			}
		}
	}
	for name, c := range map[string]struct {
		compiled any
		calls    [][]any
	}{
		"element":     {element, [][]any{{s, 2}, {s, 3}, {s, -1}}},
		"wideElement": {wideElement, [][]any{{s, uint64(1)}, {s, uint64(math.MaxUint64)}}},
		"character":   {character, [][]any{{"ab", 1}, {"ab", 2}}},
		"cut":         {cut, pairs},
		"cutThree":    {cutThree, triples},
		"cutText":     {cutText, texts},
		"makeSlice":   {makeSlice, [][]any{{1, 2}, {-1, 2}, {2, 1}, {1, math.MaxInt}}},
		"makeFixed":   {makeFixed, [][]any{{2}, {4}}},
		"toPair":      {toPair, [][]any{{s}, {s[:1]}}},
		"load":        {load, [][]any{{new(3)}, {(*int)(nil)}}},
		// Through float64 this number would become a tie, and round down.
		"narrow":         {narrow, [][]any{{int64(1<<60 + 1<<36 + 1)}}},
		"runes":          {runes, [][]any{{"é\xff"}}},
		"asInt":          {asInt, [][]any{{1}, {"one"}}},
		"maybeInt":       {maybeInt, [][]any{{1}, {"one"}}},
		"same":           {same, [][]any{{1, 1}, {1, 1.0}, {math.NaN(), math.NaN()}, {s, s}}},
		"least":          {least, [][]any{{1.0, 2.0}, {1.0, math.NaN()}, {0.0, math.Copysign(0, -1)}}},
		"joined":         {joined, [][]any{{[]byte("a"), "bc"}}},
		"raise":          {raise, [][]any{{"stop"}}},
		"linked":         {linked, [][]any{{1, 2}}},
		"table":          {table, [][]any{{1}, {"two"}}},
		"store":          {store, [][]any{{map[int]int(nil), 1}}},
		"throughChannel": {throughChannel, [][]any{{1, 5}, {-1, 5}}},
		"captured":       {captured, [][]any{{1}}},
	} {
		t.Run(name, func(t *testing.T) {
			fn := pkg.Func(name)
			for _, args := range c.calls {
				n.Compare(t, bySteps(n.Builder(fn), fn), c.compiled, args...)
			}
		})
	}
}

func TestWhatABackEndIsTold(t *testing.T) {
	pkg := lowertest.Check(t, `package main
		func fail() error
		func plain(s []int) int { return len(s) }
		func defers()           { defer fail() }
		func recovers() any     { return recover() }
		func starts()           { go fail() }
		func drops()            { fail() }
		func discards()         { _ = fail() }`).SSA()
	for name, want := range map[string]struct{ retains, defers, drops bool }{
		"plain": {}, "defers": {retains: true, defers: true}, "recovers": {defers: true},
		"starts": {retains: true}, "drops": {drops: true}, "discards": {},
	} {
		fn, got := pkg.Func(name), want
		got.retains = slices.ContainsFunc(fn.Blocks[0].Instrs, ops.Retains)
		got.defers = slices.ContainsFunc(fn.Blocks[0].Instrs, ops.UsesDefers)
		got.drops = slices.ContainsFunc(fn.Blocks[0].Instrs, lowertest.New(pkg).Builder(fn).DropsError)
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
