package native

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

type words = []*lir.Value

// An operand is what stands for a value of go/ssa.
type operand struct {
	words words
	// addr is set in place of words for a pointer that is not nil. It is computed only if it is used as a value.
	addr *lir.Addr
	// copy holds the elements of an array too, if it is indexed by a variable.
	copy *lir.Value
}

// A translator makes the template of one function.
type translator struct {
	*lir.Builder
	ops      *ops.Builder
	template *template
	routine  *machine.Routine

	operands map[ssa.Value]operand
	blocks   map[*ssa.BasicBlock]*lir.Block
	phis     map[*ssa.Phi]words
	resultOf map[ssa.Value]int
	cuts     bool // A commit ends a segment, if a loop comes before the next one. Only loops have calls inlined.
}

// Translate returns the routine of fn, the builder's present function. It returns nil if its
// parameters or results have too many words.
func Translate(b *ops.Builder, fn *ssa.Function) *machine.Routine {
	r := new(machine.Routine)
	for _, v := range fn.Params {
		r.Params = append(r.Params, machine.ShapeOf(b.HostOf(v)))
	}
	r.Results = shapesOf(b.Hosts(fn.Signature.Results()))
	for _, shapes := range [][]*machine.Shape{r.Params, r.Results} {
		if scalars, pointers := machine.CountWords(shapes...); max(scalars, pointers) > machine.MaxExchanged {
			return nil
		}
	}
	r.Segmented = ir.IsStatements(fn)
	t := translate(b, fn, r, r.Segmented)
	if r.Segmented && !t.segmentsAreClosed() {
		t = translate(b, fn, r, false)
		t.changesNames = true
	}
	r.Compiler = t
	return r
}

func translate(b *ops.Builder, fn *ssa.Function, r *machine.Routine, cuts bool) *template {
	f := new(lir.Func)
	t := &translator{
		Builder: f.At(f.NewBlock()), ops: b, routine: r, cuts: cuts, resultOf: ir.RecoveredResults(fn),
		template: &template{name: ir.DisplayName(fn), f: f, entries: f.Blocks[:1:1], places: make([]machine.Place, 1), statements: r.Segmented},
		operands: map[ssa.Value]operand{}, blocks: map[*ssa.BasicBlock]*lir.Block{}, phis: map[*ssa.Phi]words{},
	}
	t.parameters(fn)
	for _, block := range fn.Blocks {
		t.blocks[block] = f.NewBlock()
		for _, instr := range block.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok {
				for _, w := range t.shapeOf(phi).Words {
					t.phis[phi] = append(t.phis[phi], f.NewPhi(t.blocks[block], typeOf(w)))
				}
			}
		}
	}
	t.Jump(t.blocks[fn.Blocks[0]])
	for _, block := range fn.DomPreorder() { // A value is defined before its uses.
		if t.Block = t.blocks[block]; block == fn.Recover {
			t.End(lir.Trap)
			continue
		}
		for _, instr := range block.Instrs {
			b.At(instr)
			t.place()
			t.instruction(instr)
		}
	}
	return t.template
}

// place gives the builder the site of the present instruction.
func (t *translator) place() {
	places, site := &t.template.places, t.ops.Site()
	if last := (*places)[len(*places)-1].Site; t.Site == 0 || (last == nil) != (site == nil) || site != nil && *site != *last {
		t.Site, *places = len(*places), append(*places, machine.Place{Func: t.template.name, Site: site})
	}
}

// parameters numbers the pointers and the other words apart. The first pointer is to the captured variables.
func (t *translator) parameters(fn *ssa.Function) {
	count := map[bool]int64{}
	param := func(w machine.Word) *lir.Value {
		count[w.IsPointer()]++
		return t.Emit(lir.Value{Op: lir.Param, Type: typeOf(w), Int: count[w.IsPointer()] - 1, Range: rangeOf(w)})
	}
	captured, params := param(pointerWord), make([]words, len(fn.Params))
	for i, v := range fn.Params {
		for _, w := range t.shapeOf(v).Words {
			params[i] = append(params[i], param(w))
		}
	}
	for i, v := range fn.Params {
		t.define(v, params[i])
	}
	for i, v := range fn.FreeVars {
		p := t.Load(lir.Ptr, lir.Addr{Base: captured, Offset: 8 * int64(i)}, lir.Full, lir.Frozen)
		if s := t.shapeOf(v); machine.CapturedInPlace(s.Type) {
			t.define(v, words{p})
		} else {
			t.define(v, t.loadFrozen(lir.Addr{Base: p}, s))
		}
	}
}

func shapesOf(hosts []reflect.Type) (shapes []*machine.Shape) {
	for _, host := range hosts {
		shapes = append(shapes, machine.ShapeOf(host))
	}
	return shapes
}

func (t *translator) shapeOf(v ssa.Value) *machine.Shape { return machine.ShapeOf(t.ops.HostOf(v)) }

// define gives a value its words. Those of a tuple are all in one list.
func (t *translator) define(v ssa.Value, w words) {
	x := operand{words: w}
	isIndexed := func(use ssa.Instruction) bool {
		index, ok := use.(*ssa.Index)
		return ok && index.X == v && !isConstant(index.Index)
	}
	if v.Referrers() != nil && slices.ContainsFunc(*v.Referrers(), isIndexed) {
		if s := t.shapeOf(v); s.Type.Kind() == reflect.Array && !s.Boxed {
			x.copy = frozenCopy(t.Builder, s, w)
		}
	}
	t.operands[v] = x
}

func isConstant(v ssa.Value) bool { _, ok := v.(*ssa.Const); return ok }

// operand returns a value that has been defined, or a constant.
func (t *translator) operand(v ssa.Value) operand {
	x, ok := t.operands[v]
	if ok {
		return x
	}
	c, _ := t.ops.Constant(v)
	if x.words = constantWords(t.Func, c); !c.IsValid() {
		panic("native: " + v.Name() + " is used before it is defined")
	}
	if _, isGlobal := v.(*ssa.Global); isGlobal {
		x = operand{addr: &lir.Addr{Base: x.words[0], Region: lir.Global}}
	}
	t.operands[v] = x
	return x
}

// words returns the words of a value, in a list that the caller must not change.
func (t *translator) words(v ssa.Value) words {
	x := t.operand(v)
	if x.addr != nil {
		return words{t.Address(*x.addr)}
	}
	return x.words
}

// word returns a value that has only one.
func (t *translator) word(v ssa.Value) *lir.Value { return t.words(v)[0] }

func (t *translator) allWords(values []ssa.Value) (all words) {
	for _, v := range values {
		all = append(all, t.words(v)...)
	}
	return all
}

func (t *translator) instruction(instr ssa.Instruction) {
	switch i := instr.(type) {
	case *ssa.DebugRef:
	case *ssa.Phi:
		if w := t.phis[i]; countsFromMinusOne(i) {
			t.define(i, words{t.Op(lir.Sub, w[0], t.Int(1))})
		} else {
			t.define(i, w)
		}
	case *ssa.Extract:
		first := 0
		for _, host := range t.ops.Results(i.Tuple.(ssa.Instruction))[:i.Index] {
			first += len(machine.ShapeOf(host).Words)
		}
		t.define(i, t.words(i.Tuple)[first:][:len(t.shapeOf(i).Words)])
	case *ssa.Jump:
		t.jump(i.Block(), 0)
	case *ssa.If:
		edges := []*lir.Block{t.NewBlock(), t.NewBlock()}
		t.If(t.NonZero(t.word(i.Cond)), edges[0], edges[1])
		for k, edge := range edges {
			t.Block = edge
			t.jump(i.Block(), k)
		}
	case *ssa.Return:
		if t.routine.Segmented {
			t.End(lir.Return, t.Int(0))
		} else {
			t.End(lir.Return, t.allWords(i.Results)...)
		}
	case *ssa.Panic:
		t.viaOp(i)
		t.End(lir.Trap)
	case *ssa.Store:
		t.storeStatement(i)
	case *ssa.MapUpdate:
		t.mapUpdate(i)
	case ssa.Value:
		t.value(i)
	default:
		t.viaOp(instr)
	}
}

// countsFromMinusOne reports whether a phi is go/ssa's index of a range, which it increments before
// each round. The translation holds the incremented one, so that the loop has the usual form.
func countsFromMinusOne(phi *ssa.Phi) bool {
	return phi.Comment == "rangeindex" && phi.Block().Comment == "rangeindex.loop" && len(*phi.Referrers()) == 1 && isInt(phi.Type())
}

func (t *translator) jump(from *ssa.BasicBlock, k int) {
	to := from.Succs[k]
	var args words
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			if args = append(args, t.words(phi.Edges[slices.Index(to.Preds, from)])...); countsFromMinusOne(phi) {
				args[len(args)-1] = t.Op(lir.Add, args[len(args)-1], t.Int(1))
			}
		}
	}
	t.Jump(t.blocks[to], args...)
}

// value translates an instruction that yields something, in line if it can.
func (t *translator) value(v ssa.Value) {
	if ir.MadeSlice(v) {
		return
	}
	if a, ok := t.address(v); ok {
		t.operands[v] = operand{addr: &a}
	} else if w, ok := t.inLine(v); ok {
		t.define(v, w)
	} else {
		t.define(v, t.viaOp(v.(ssa.Instruction)))
	}
	if k, ok := t.resultOf[v]; ok {
		t.callOp(newHostOp(t.ops, ops.SaveResult(k, v), nil, true), lir.Reads, "", words{t.word(v)})
	}
	if call, ok := v.(*ssa.Call); ok && t.cuts && ir.IsCommit(call) && ir.LoopFollows(call, ir.IsCommit) {
		t.End(lir.Return, t.Int(int64(len(t.template.entries))))
		t.Block = t.NewBlock()
		t.template.entries = append(t.template.entries, t.Block)
	}
}

// inLine emits an instruction without its Op. If it cannot, it emits nothing that has an effect.
func (t *translator) inLine(v ssa.Value) (words, bool) {
	switch i := v.(type) {
	case *ssa.BinOp:
		return t.binary(i)
	case *ssa.UnOp:
		return t.unary(i)
	case *ssa.Convert:
		return t.convert(i)
	case *ssa.ChangeType:
		return t.words(i.X), t.ops.HostOf(i).Kind() != reflect.Interface
	case *ssa.Field:
		return t.field(i), true
	case *ssa.Index:
		return t.index(i), true
	case *ssa.Slice:
		return t.slice(i)
	case *ssa.MakeSlice:
		return t.makeSlice(i)
	case *ssa.Lookup:
		return t.lookup(i)
	case *ssa.Range:
		return t.rangeOverString(i)
	case *ssa.Next:
		return t.nextRune(i)
	case *ssa.Call:
		return t.call(i)
	}
	return nil, false
}
