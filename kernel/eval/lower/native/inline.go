package native

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
	"metrolab/kernel/eval/machine"
)

// The limits on inlining, in values of package lir. They are empirical choices: a call costs as much as
// a hundred instructions, and compiling a thousand values takes about a millisecond.
const (
	maxCallee    = 400
	maxInlined   = 2500
	maxRounds    = 8 // of calls within calls
	maxRecursive = 3 // copies of a function within each other, if it is small
	smallCallee  = 60
)

// An inliner replaces the calls in one function by the code of their callees.
type inliner struct {
	*lir.Func
	machine.Request
	version *machine.Version
	root    *template

	spent int
	// origins holds the template of each place from len(root.places) on.
	origins []*template
	guesses
}

// A target is what a call is going to reach, or probably.
type target struct {
	f *machine.Func
	// guard emits what leads to another block unless the call does reach f. It returns the captured variables.
	guard func(b *lir.Builder, otherwise *lir.Block) *lir.Value
}

func (in *inliner) run() {
	in.guesses = guesses{pointers: in.Pointers, known: map[*lir.Value]unsafe.Pointer{}}
	opt.Tidy(in.Func)
	for range maxRounds {
		var calls words
		for v := range lir.Values(in.Blocks) {
			// Statements run once, so only their loops are worth it.
			if site := cellCallOf(v); site != nil && site.method == nil && !v.Block.Seldom && (v.Block.Loop != nil || !in.root.statements) {
				calls = append(calls, v)
			}
		}
		weights := map[*lir.Value]float64{}
		for _, call := range calls {
			weights[call] = call.Block.Weight()
		}
		slices.SortStableFunc(calls, func(v, w *lir.Value) int { return cmp.Compare(weights[w], weights[v]) })
		before := in.spent
		for _, call := range calls {
			in.inline(call)
		}
		if in.spent == before {
			break
		}
		opt.Tidy(in.Func)
	}
	if in.Settle && in.settle() {
		opt.Tidy(in.Func)
	}
}

// templateOf returns the code of f, if that may be inlined at a place.
func (in *inliner) templateOf(f *machine.Func, place int) (*machine.Code, *template) {
	code, err := f.TryCode()
	// A method that renders its receiver is watched for a recursion without end.
	if err != nil || code.Routine == nil || code.Routine.Defers || code.Renders {
		return nil, nil
	}
	t := code.Routine.Compiler.(*template)
	size, copies := lir.Size(t.blocks(0)), 0
	for ; place != 0; place = in.version.Places[place].Caller {
		if k := place - len(in.root.places); k < 0 && t == in.root || k >= 0 && t == in.origins[k] {
			copies++
		}
	}
	if size > maxCallee || in.spent+size > maxInlined || copies >= maxRecursive || copies > 0 && size > smallCallee {
		return nil, nil
	}
	return code, t
}

func (in *inliner) inline(call *lir.Value) {
	site := cellCallOf(call)
	to, ok := in.targetOf(site, call.Args[exchangeArgs].Resolved())
	if !ok {
		return
	}
	code, t := in.templateOf(to.f, call.Site)
	if t == nil {
		return
	}
	in.spent += lir.Size(t.blocks(0))
	if inlined := (machine.Inlined{Func: to.f, Code: code}); !slices.Contains(in.version.Inlined, inlined) {
		in.version.Inlined = append(in.version.Inlined, inlined)
	}

	// The block is cut at the call. What follows takes the results as phis.
	block, k := call.Block, slices.Index(call.Block.Values, call)
	rest := in.Split(block, k+1)
	for _, slot := range call.Callee.Out {
		in.NewPhi(rest, slot.Type)
	}
	for rest.Values[0].Op == lir.Result {
		rest.Values[0].Replace(rest.Phis[rest.Values[0].Int])
		rest.Values = rest.Values[1:]
	}
	block.Values = block.Values[:k]

	b, otherwise := in.At(block), in.NewColdBlock()
	b.Site = call.Site
	captured := to.guard(b, otherwise)
	if in.Shared {
		in.requireCurrent(b, otherwise)
	}
	b.Jump(in.instantiate(t, call, captured, rest))

	callee, guarded := *call.Callee, *site
	callee.Data, guarded.guarded, b.Block = &guarded, true, otherwise
	b.Jump(rest, b.Call(&callee, call.Args[0], call.Args[1:]...)...)
}

// instantiate copies a template in place of a call, and returns its entry.
func (in *inliner) instantiate(t *template, call, captured *lir.Value, rest *lir.Block) *lir.Block {
	first, depth := len(in.version.Places), in.version.Places[call.Site].Depth+1
	for _, p := range t.places {
		p.Caller, p.Depth = call.Site, depth
		in.version.Places, in.origins = append(in.version.Places, p), append(in.origins, t)
	}
	params := map[bool]words{true: {captured}}
	for _, x := range call.Args[exchangeArgs+1:] {
		params[x.Type == lir.Ptr] = append(params[x.Type == lir.Ptr], x)
	}
	copied := in.Copy(t.blocks(0))
	for _, original := range t.blocks(0) {
		block := copied.Blocks[original]
		block.Values = slices.DeleteFunc(block.Values, func(v *lir.Value) bool {
			if v.Site += first; v.Op == lir.Param {
				v.Replace(params[v.Type == lir.Ptr][v.Int])
			}
			return v.Op == lir.Param
		})
		if end := block.End(); end.Op == lir.Return {
			lir.Link(block, rest, end.Args...)
			end.Op, end.Args = lir.Jump, nil
		}
	}
	return copied.Blocks[t.blocks(0)[0]]
}

// requireCurrent leaves for another block if an inlined function has been defined again.
func (in *inliner) requireCurrent(b *lir.Builder, otherwise *lir.Block) {
	read := func(p *uint64) *lir.Value {
		return b.Load(lir.Int, lir.Addr{Base: b.Pointer(unsafe.Pointer(p))}, lir.Full, lir.Volatile)
	}
	own, notebook := in.version.Epochs()
	ask, current := b.NewColdBlock(), b.NewBlock()
	b.If(lir.Test{Cond: lir.Eq, X: read(own), Y: read(notebook)}, current, ask)
	b.Block = ask
	answer := conventionOf(nil, []reflect.Type{reflect.TypeFor[bool]()}).call(b, lir.Callee{Effect: lir.Reads}, lir.FuncValue(b.Func, in.version.IsCurrent), nil)
	b.If(b.NonZero(answer[0]), current, otherwise)
	b.Block = current
}
