package ops

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/generator"
	"metrolab/kernel/eval/lower/ir"
)

// SeedsOf returns a and b if a call is rand.New(rand.NewPCG(a, b)), and nothing else uses that PCG.
// Its step then makes a generator that machine code can draw from in line.
func SeedsOf(c *ssa.CallCommon) []ssa.Value {
	isCallOf := func(c *ssa.CallCommon, name string) bool {
		return c.StaticCallee() != nil && c.StaticCallee().String() == "math/rand/v2."+name
	}
	if !isCallOf(c, "New") {
		return nil
	}
	if source, ok := c.Args[0].(*ssa.MakeInterface); ok && ir.SoleUse(source) != nil {
		// In one block, each PCG is given to New once.
		if pcg, ok := source.X.(*ssa.Call); ok && isCallOf(pcg.Common(), "NewPCG") && ir.SoleUse(pcg) != nil && pcg.Block() == ir.SoleUse(source).Block() {
			return pcg.Call.Args
		}
	}
	return nil
}

func newGenerator(seeds []ssa.Value) Step {
	return Expression(func(args values) reflect.Value { return reflect.ValueOf(generator.New(args[0].Uint(), args[1].Uint())) }, seeds...)
}
