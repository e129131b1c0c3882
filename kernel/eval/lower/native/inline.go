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
	maxRecursive = 6 // copies of a function within each other, if it is small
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

// A target is what a call is going to reach, or may.
type target struct {
	f *machine.Func
	// guard emits what leads to another block unless the call does reach f. It returns the words that f's routine takes.
	guard func(b *lir.Builder, otherwise *lir.Block) words
	// holds, if set, reports whether a call that passes the guard still reaches f.
	holds func() bool
}

func (in *inliner) run() {
	in.guesses = guesses{pointers: in.Pointers, known: map[*lir.Value]unsafe.Pointer{}}
	opt.Tidy(in.Func)
	for range maxRounds {
		var calls words
		for v := range lir.Values(in.Blocks) {
			// Statements run once, so only their loops are worth it.
			if site := cellCallOf(v); site != nil && !v.Block.Seldom && (v.Block.Loop != nil || !in.root.statements) {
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
	in.inlineDraws()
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
	var b *lir.Builder
	var rest *lir.Block
	for _, to := range in.targetsOf(site, call.Args[exchangeArgs:]) {
		code, t := in.templateOf(to.f, call.Site)
		if t == nil {
			continue
		}
		in.spent += lir.Size(t.blocks(0))
		in.version.Inlined = append(in.version.Inlined, func() bool {
			present, _ := to.f.TryCode()
			return present == code && (to.holds == nil || to.holds())
		})
		if b == nil {
			b, rest = in.cutAt(call)
		}
		otherwise := in.NewBlock()
		params := to.guard(b, otherwise)
		if in.Shared {
			in.requireCurrent(b, otherwise)
		}
		b.Jump(in.instantiate(t, call.Site, params, rest))
		b.Block = otherwise
	}
	if b != nil {
		callee, guarded := *call.Callee, *site
		callee.Data, guarded.guarded, b.Block.Cold = &guarded, true, true
		b.Jump(rest, b.Call(&callee, call.Args[0], call.Args[1:]...)...)
	}
}

// cutAt removes a call. It returns a builder in its place, and a block with what followed, which takes the results as phis.
func (in *inliner) cutAt(call *lir.Value) (*lir.Builder, *lir.Block) {
	b, k := in.At(call.Block), slices.Index(call.Block.Values, call)
	rest := in.Split(b.Block, k+1)
	for _, slot := range call.Callee.Out {
		in.NewPhi(rest, slot.Type)
	}
	for rest.Values[0].Op == lir.Result {
		rest.Values[0].Replace(rest.Phis[rest.Values[0].Int])
		rest.Values = rest.Values[1:]
	}
	b.Block.Values, b.Site = b.Block.Values[:k], call.Site
	return b, rest
}

// instantiate copies a template in place of a call, and returns its entry.
func (in *inliner) instantiate(t *template, place int, args words, rest *lir.Block) *lir.Block {
	first, depth := len(in.version.Places), in.version.Places[place].Depth+1
	for _, p := range t.places {
		p.Caller, p.Depth = place, depth
		in.version.Places, in.origins = append(in.version.Places, p), append(in.origins, t)
	}
	params := map[bool]words{}
	for _, x := range args {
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
