package closure

import (
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/closure/node"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

type values = []reflect.Value

// A generator compiles one function to Go closures.
type generator struct {
	*ops.Builder
	layout    *machine.Layout
	traits    machine.Traits
	registers map[ssa.Value][]machine.Register
	locals    map[ssa.Value]uintptr // addresses that lie among the registers
	resultOf  map[ssa.Value]int

	fused      map[ssa.Value]bool
	valueFirst map[*ssa.Store]bool     // stores whose address is computed just before them
	exprs      map[ssa.Value]node.Expr // of fused values
	blocks     map[*ssa.BasicBlock]*node.Block
	block      *node.Block
}

// Compile compiles fn, the builder's present function.
func Compile(builder *ops.Builder, fn *ssa.Function) *machine.Routine {
	g := &generator{
		Builder:    builder,
		traits:     machine.Traits{Captured: len(fn.FreeVars), Leaf: true},
		registers:  map[ssa.Value][]machine.Register{},
		locals:     map[ssa.Value]uintptr{},
		resultOf:   ir.RecoveredResults(fn),
		fused:      map[ssa.Value]bool{},
		valueFirst: map[*ssa.Store]bool{},
		exprs:      map[ssa.Value]node.Expr{},
		blocks:     map[*ssa.BasicBlock]*node.Block{},
	}
	var hosts []reflect.Type
	for _, v := range ir.Parameters(fn) {
		hosts = append(hosts, g.HostOf(v))
	}
	g.layout = machine.NewLayout(g.Hosts(fn.Signature.Results()), hosts)
	for i, v := range ir.Parameters(fn) {
		g.registers[v] = g.layout.Params[i : i+1]
	}
	for _, b := range fn.Blocks {
		g.blocks[b] = new(node.Block)
	}
	for _, b := range fn.DomPreorder() { // A value is defined before its uses.
		if b == fn.Recover {
			continue
		}
		g.block = g.blocks[b]
		g.fuse(b)
		for _, instr := range b.Instrs {
			g.At(instr)
			g.instruction(instr)
		}
	}
	return machine.NewRoutine(g.layout, g.traits, node.Run(g.blocks[fn.Blocks[0]]))
}

func (g *generator) emit(s node.Stmt) { g.block.Stmts = append(g.block.Stmts, s) }

// parts returns the registers of a value that is not fused: several for a tuple.
func (g *generator) parts(v ssa.Value) []machine.Register {
	registers, ok := g.registers[v]
	if ok {
		return registers
	}
	if offset, ok := g.locals[v]; ok { // Its address is seldom needed as a value.
		r := g.layout.Add(g.HostOf(v))
		g.emit(node.KindOf(r.Type).Assign(r.Offset, node.Operand{Expr: node.Address(offset)}))
		return []machine.Register{r}
	}
	if c, ok := g.Constant(v); ok {
		registers = []machine.Register{g.layout.Hold(c)}
	} else if part, ok := v.(*ssa.Extract); ok {
		registers = g.parts(part.Tuple)[part.Index:][:1]
	} else {
		for _, host := range g.Results(v.(ssa.Instruction)) {
			registers = append(registers, g.layout.Add(host))
		}
	}
	g.registers[v] = registers
	return registers
}

func (g *generator) register(v ssa.Value) machine.Register { return g.parts(v)[0] }

func (g *generator) operand(v ssa.Value) node.Operand {
	if g.fused[v] {
		return node.Operand{Expr: g.exprs[v]}
	}
	if offset, ok := g.locals[v]; ok {
		return node.Operand{Expr: node.Address(offset)}
	}
	return node.Operand{Offset: g.register(v).Offset}
}

// assign copies an operand to a register, or to a part of one.
func (g *generator) assign(host reflect.Type, offset uintptr, x node.Operand) {
	if kind := node.KindOf(host); kind != nil {
		g.emit(kind.Assign(offset, x))
	} else {
		g.emit(node.Move(host, offset, x.Offset))
	}
}

func (g *generator) instruction(instr ssa.Instruction) {
	switch i := instr.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef:
	case *ssa.Jump:
		g.jump(i.Block(), 0)
	case *ssa.If:
		branching, condition := g.block, g.operand(i.Cond)
		if condition.Expr == nil {
			condition.Expr = node.KindOf(g.HostOf(i.Cond)).Read(condition.Offset)
		}
		branching.Condition = condition.Expr.(func(node.P) bool)
		for k, successor := range []**node.Block{&branching.Then, &branching.Else} {
			g.block = new(node.Block)
			if g.jump(i.Block(), k); len(g.block.Stmts) == 0 {
				g.block = g.block.Else
			}
			*successor = g.block
		}
	case *ssa.Return:
		for k, v := range i.Results {
			g.assign(g.layout.Results[k].Type, g.layout.Results[k].Offset, g.operand(v))
		}
	default:
		v, isValue := instr.(ssa.Value)
		if isValue && (ir.MadeSlice(v) || g.local(v)) {
			return
		}
		if g.DropsError(instr) {
			g.droppingStatement(instr.(*ssa.Call))
		} else if build := g.expression(instr); build == nil {
			g.emitStatement(instr)
		} else if g.fused[v] {
			g.exprs[v] = build()
		} else {
			g.assign(g.HostOf(v), g.register(v).Offset, node.Operand{Expr: build()})
		}
		if k, ok := g.resultOf[v]; ok {
			g.emit(g.run(ops.SaveResult(k, v), nil, true))
		}
	}
}

// emitStatement emits the fastest form of an instruction that is no expression.
func (g *generator) emitStatement(instr ssa.Instruction) {
	if s := g.common(instr); s != nil {
		g.emit(s)
	} else if !g.statement(instr) {
		g.emit(g.general(instr))
	}
}

func (g *generator) jump(from *ssa.BasicBlock, k int) {
	phis, sources := ir.Edge(from, k)
	operands := make([]node.Operand, len(phis))
	for i, source := range sources {
		operands[i] = g.operand(source)
		if ir.Overwritten(source, phis[:i]) {
			saved := g.layout.Add(g.HostOf(source))
			g.assign(saved.Type, saved.Offset, operands[i])
			operands[i] = node.Operand{Offset: saved.Offset}
		}
	}
	for i, phi := range phis {
		g.assign(g.HostOf(phi), g.register(phi).Offset, operands[i])
	}
	to := from.Succs[k]
	if g.block.Else = g.blocks[to]; ir.Backward(from, to) {
		g.emit(node.Poll(g.Site()))
	}
}

// general carries out an instruction through its Op.
func (g *generator) general(instr ssa.Instruction) node.Stmt {
	var results []machine.Register
	if v, ok := instr.(ssa.Value); ok {
		results = g.parts(v)
	}
	g.traits.Defers = g.traits.Defers || ops.UsesDefers(instr)
	return g.run(g.Plan(instr), results, ops.Retains(instr))
}

// run makes a statement of a step. One that retains its operands gets copies.
func (g *generator) run(s ops.Step, results []machine.Register, retains bool) node.Stmt {
	var operands []int
	for _, v := range s.Operands {
		operands = append(operands, g.register(v).Field)
	}
	op, site := s.Op, g.Site()
	return func(p unsafe.Pointer) {
		h := (*machine.Header)(p)
		args := make(values, len(operands))
		for i, field := range operands {
			if args[i] = h.Fields.Field(field); retains {
				args[i] = machine.Copy(args[i])
			}
		}
		h.Frame.Site = site
		out := op(h.Frame, args)
		for i, r := range results {
			h.Fields.Field(r.Field).Set(machine.Fit(out[i], r.Type))
		}
	}
}
