package lower

import (
	"fmt"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/node"
	"metrolab/kernel/eval/machine"
)

// A layout places registers as reflect.StructOf will.
type layout struct {
	fields []reflect.StructField
	size   uintptr
}

type register struct {
	field  int
	offset uintptr
	host   reflect.Type
}

func (l *layout) add(host reflect.Type) register {
	align := uintptr(host.Align())
	r := register{len(l.fields), (l.size + align - 1) / align * align, host}
	l.fields, l.size = append(l.fields, reflect.StructField{Name: fmt.Sprint("R", r.field), Type: host}), r.offset+host.Size()
	return r
}

// begin places the header, the results and the parameters. A caller can do the
// same from the signature alone.
func (l *layout) begin(results, params []reflect.Type) (out, in []register) {
	l.add(reflect.TypeFor[machine.Header]())
	for _, host := range results {
		out = append(out, l.add(host))
	}
	for _, host := range params {
		in = append(in, l.add(host))
	}
	return out, in
}

// A weaver compiles one function to Go closures.
type weaver struct {
	*Program
	layout
	routine   *machine.Routine
	out       []register
	registers map[ssa.Value][]register
	constants map[int]reflect.Value // by field
	locals    map[ssa.Value]uintptr // addresses that lie among the registers
	resultOf  map[ssa.Value]int

	fused      map[ssa.Value]bool
	valueFirst map[*ssa.Store]bool     // stores whose address is computed just before them
	exprs      map[ssa.Value]node.Expr // of fused values
	blocks     map[*ssa.BasicBlock]*node.Block
	block      *node.Block
}

func (p *Program) weave(fn *ssa.Function, results []reflect.Type) *machine.Routine {
	w := &weaver{
		Program:    p,
		routine:    &machine.Routine{Leaf: true},
		registers:  map[ssa.Value][]register{},
		constants:  map[int]reflect.Value{},
		locals:     map[ssa.Value]uintptr{},
		resultOf:   recoveredResults(fn),
		fused:      map[ssa.Value]bool{},
		valueFirst: map[*ssa.Store]bool{},
		exprs:      map[ssa.Value]node.Expr{},
		blocks:     map[*ssa.BasicBlock]*node.Block{},
	}
	var hosts []reflect.Type
	for _, v := range parameters(fn) {
		hosts = append(hosts, p.hostOf(v))
	}
	var in []register
	w.out, in = w.begin(results, hosts)
	for i, v := range parameters(fn) {
		w.registers[v], w.routine.Params = in[i:i+1], append(w.routine.Params, in[i].field)
	}
	for _, r := range w.out {
		w.routine.Results = append(w.routine.Results, r.field)
	}
	for _, b := range fn.Blocks {
		w.blocks[b] = new(node.Block)
	}
	for _, b := range fn.DomPreorder() { // A value is defined before its uses.
		if b == fn.Recover {
			continue
		}
		w.block = w.blocks[b]
		w.fuse(b)
		for _, instr := range b.Instrs {
			w.at(instr)
			w.instruction(instr)
		}
	}
	w.add(reflect.TypeFor[int]()) // No address of a register is then the end of the struct.
	w.routine.Template = reflect.New(reflect.StructOf(w.fields)).Elem()
	for field, v := range w.constants {
		w.routine.Template.Field(field).Set(v)
	}
	w.routine.Run = node.Run(w.blocks[fn.Blocks[0]])
	return w.routine
}

func (w *weaver) emit(s node.Stmt) { w.block.Stmts = append(w.block.Stmts, s) }

func (w *weaver) hold(v reflect.Value) register {
	r := w.add(v.Type())
	w.constants[r.field] = v
	return r
}

// parts returns the registers of a value that is not fused: several for a tuple.
func (w *weaver) parts(v ssa.Value) []register {
	registers, ok := w.registers[v]
	if ok {
		return registers
	}
	if offset, ok := w.locals[v]; ok { // Its address is seldom needed as a value.
		r := w.add(w.hostOf(v))
		w.emit(node.KindOf(r.host).Assign(r.offset, node.Operand{Expr: node.Address(offset)}))
		return []register{r}
	}
	if c, ok := w.constant(v); ok {
		registers = []register{w.hold(c)}
	} else if part, ok := v.(*ssa.Extract); ok {
		registers = w.parts(part.Tuple)[part.Index:][:1]
	} else {
		for _, host := range w.results(v.(ssa.Instruction)) {
			registers = append(registers, w.add(host))
		}
	}
	w.registers[v] = registers
	return registers
}

func (w *weaver) register(v ssa.Value) register { return w.parts(v)[0] }

func (w *weaver) operand(v ssa.Value) node.Operand {
	if w.fused[v] {
		return node.Operand{Expr: w.exprs[v]}
	}
	if offset, ok := w.locals[v]; ok {
		return node.Operand{Expr: node.Address(offset)}
	}
	return node.Operand{Offset: w.register(v).offset}
}

// assign copies an operand to a register, or to a part of one.
func (w *weaver) assign(host reflect.Type, offset uintptr, x node.Operand) {
	if kind := node.KindOf(host); kind != nil {
		w.emit(kind.Assign(offset, x))
	} else {
		w.emit(node.Move(host, offset, x.Offset))
	}
}

func (w *weaver) instruction(instr ssa.Instruction) {
	switch i := instr.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef:
	case *ssa.Jump:
		w.jump(i.Block(), 0)
	case *ssa.If:
		branching, condition := w.block, w.operand(i.Cond)
		if condition.Expr == nil {
			condition.Expr = node.KindOf(w.hostOf(i.Cond)).Read(condition.Offset)
		}
		branching.Condition = condition.Expr.(func(node.P) bool)
		for k, successor := range []**node.Block{&branching.Then, &branching.Else} {
			w.block = new(node.Block)
			if w.jump(i.Block(), k); len(w.block.Stmts) == 0 {
				w.block = w.block.Else
			}
			*successor = w.block
		}
	case *ssa.Return:
		for k, v := range i.Results {
			w.assign(w.out[k].host, w.out[k].offset, w.operand(v))
		}
	default:
		v, isValue := instr.(ssa.Value)
		if isValue && (madeSlice(v) || w.local(v)) {
			return
		}
		if w.dropsError(instr) {
			w.droppingStatement(instr.(*ssa.Call))
		} else if build := w.expression(instr); build == nil {
			w.emitStatement(instr)
		} else if w.fused[v] {
			w.exprs[v] = build()
		} else {
			w.assign(w.hostOf(v), w.register(v).offset, node.Operand{Expr: build()})
		}
		if k, ok := w.resultOf[v]; ok {
			w.emit(w.run(saveResult(k, v), nil, true))
		}
	}
}

// emitStatement emits the fastest form of an instruction that is no expression.
func (w *weaver) emitStatement(instr ssa.Instruction) {
	if s := w.common(instr); s != nil {
		w.emit(s)
	} else if !w.statement(instr) {
		w.emit(w.general(instr))
	}
}

func (w *weaver) jump(from *ssa.BasicBlock, k int) {
	phis, sources := edge(from, k)
	operands := make([]node.Operand, len(phis))
	for i, source := range sources {
		operands[i] = w.operand(source)
		if overwritten(source, phis[:i]) {
			saved := w.add(w.hostOf(source))
			w.assign(saved.host, saved.offset, operands[i])
			operands[i] = node.Operand{Offset: saved.offset}
		}
	}
	for i, phi := range phis {
		w.assign(w.hostOf(phi), w.register(phi).offset, operands[i])
	}
	to := from.Succs[k]
	if w.block.Else = w.blocks[to]; backward(from, to) {
		w.emit(node.Poll(w.site()))
	}
}

// general carries out an instruction through its Op.
func (w *weaver) general(instr ssa.Instruction) node.Stmt {
	var results []register
	if v, ok := instr.(ssa.Value); ok {
		results = w.parts(v)
	}
	retains := false
	switch i := instr.(type) {
	case *ssa.Defer, *ssa.RunDefers:
		w.routine.Defers, retains = true, true
	case *ssa.MakeClosure, *ssa.Go, *ssa.Range:
		retains = true
	case *ssa.Call:
		if name := builtinName(i); name == "recover" || name == "ssa:deferstack" {
			w.routine.Defers = true
		}
	}
	return w.run(w.plan(instr), results, retains)
}

// run makes a statement of a step. One that retains its operands gets copies.
func (w *weaver) run(s step, results []register, retains bool) node.Stmt {
	var operands []int
	for _, v := range s.operands {
		operands = append(operands, w.register(v).field)
	}
	op, site := s.op, w.site()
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
			h.Fields.Field(r.field).Set(machine.Fit(out[i], r.host))
		}
	}
}
