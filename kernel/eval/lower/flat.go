package lower

import (
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// A flattener writes one function as flat Go.
type flattener struct {
	*Program
	flat      *flatFunc
	text      strings.Builder
	variables strings.Builder
	names     map[ssa.Value][]string // of each value, or of the parts of a tuple
	typeNames map[reflect.Type]string
	declared  int
	resultOf  map[ssa.Value]int // the variables that hold results after a recovery
}

func (p *Program) flatten(fn *ssa.Function) *flatFunc {
	f := &flattener{
		Program:   p,
		flat:      &flatFunc{symbols: map[string]reflect.Value{}},
		names:     map[ssa.Value][]string{},
		typeNames: map[reflect.Type]string{},
		resultOf:  recoveredResults(fn),
	}
	params := []string{"fr " + f.typeName(reflect.TypeFor[*machine.Frame]())}
	var in, out []reflect.Type
	for i, v := range parameters(fn) {
		f.names[v] = []string{fmt.Sprint("p", i)}
		in = append(in, p.hostOf(v))
		params = append(params, f.names[v][0]+" "+f.typeName(in[i]))
	}
	var results []string
	for v := range fn.Signature.Results().Variables() {
		out = append(out, p.host(v.Type()))
		results = append(results, f.typeName(p.host(v.Type())))
	}
	p.funcOf(append(in, reflect.TypeFor[*machine.Frame]()), out, false)

	for _, b := range fn.Blocks {
		if b == fn.Recover {
			continue
		}
		if len(b.Preds) > 0 {
			fmt.Fprintf(&f.text, "L%d:\n", b.Index)
		}
		for _, instr := range b.Instrs {
			p.at(instr)
			f.instruction(instr)
		}
	}

	var source strings.Builder
	source.WriteString("package main\n\nimport \"h\"\n\n")
	for i, c := range f.flat.constants {
		fmt.Fprintf(&source, "var C%d %s\n", i, f.typeName(c.Type()))
	}
	fmt.Fprintf(&source, "\nfunc F(%s) (%s) {\n%s%s}\n", strings.Join(params, ", "), strings.Join(results, ", "), &f.variables, &f.text)
	f.flat.source = source.String()
	return f.flat
}

func (f *flattener) line(format string, args ...any) {
	fmt.Fprintf(&f.text, "\t"+format+"\n", args...)
}

func (f *flattener) typeName(t reflect.Type) string {
	if t.PkgPath() == "" && t.Name() != "" && t.Kind() != reflect.Interface {
		return t.Name()
	}
	name, ok := f.typeNames[t]
	if !ok {
		name = fmt.Sprint("T", len(f.typeNames))
		f.typeNames[t] = name
		f.flat.symbols[name] = reflect.Zero(reflect.PointerTo(t))
	}
	return "h." + name
}

func (f *flattener) variable(t reflect.Type) string {
	f.declared++
	name := fmt.Sprint("t", f.declared)
	fmt.Fprintf(&f.variables, "\tvar %s %s\n", name, f.typeName(t))
	return name
}

func (f *flattener) global(v reflect.Value) string {
	f.flat.constants = append(f.flat.constants, v)
	return fmt.Sprint("C", len(f.flat.constants)-1)
}

// parts returns the variables that hold a value: several for a tuple.
func (f *flattener) parts(v ssa.Value) []string {
	names, ok := f.names[v]
	if ok {
		return names
	}
	if c, ok := f.constant(v); ok {
		names = []string{f.global(c)}
	} else if part, ok := v.(*ssa.Extract); ok {
		names = []string{f.parts(part.Tuple)[part.Index]}
	} else {
		for _, host := range f.results(v.(ssa.Instruction)) {
			names = append(names, f.variable(host))
		}
	}
	f.names[v] = names
	return names
}

func (f *flattener) name(v ssa.Value) string { return f.parts(v)[0] }

// as names v where a value of the given host type is needed.
func (f *flattener) as(v ssa.Value, host reflect.Type) string {
	if f.hostOf(v) == host {
		return f.name(v)
	}
	fitted := f.variable(host)
	f.line("%s = %s", fitted, f.callText(pure(func(args values) reflect.Value { return args[0] }, v), []reflect.Type{host}))
	return fitted
}

// callText exports a step to yaegi and returns the text of its call.
func (f *flattener) callText(s step, results []reflect.Type) string {
	in, args := []reflect.Type{reflect.TypeFor[*machine.Frame]()}, []string{"fr"}
	for _, v := range s.operands {
		in, args = append(in, f.hostOf(v)), append(args, f.name(v))
	}
	op, site := s.op, f.site()
	name := fmt.Sprint("Op", len(f.flat.symbols))
	f.flat.symbols[name] = reflect.MakeFunc(f.funcOf(in, results, false), func(args values) values {
		fr := (*machine.Frame)(args[0].UnsafePointer())
		fr.Site = site
		out := op(fr, args[1:])[:len(results)]
		for i, host := range results {
			out[i] = machine.Fit(out[i], host)
		}
		return out
	})
	return fmt.Sprintf("h.%s(%s)", name, strings.Join(args, ", "))
}

func (f *flattener) instruction(instr ssa.Instruction) {
	switch i := instr.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef:
	case *ssa.Jump:
		f.jump(i.Block(), 0)
	case *ssa.If:
		f.line("if %s {", f.name(i.Cond))
		f.jump(i.Block(), 0)
		f.line("}")
		f.jump(i.Block(), 1)
	case *ssa.Return:
		var results []string
		for k, v := range i.Results {
			results = append(results, f.as(v, f.host(i.Parent().Signature.Results().At(k).Type())))
		}
		f.line("{}") // A labelled return that is reached from two places hangs yaegi.
		f.line("return %s", strings.Join(results, ", "))
	default:
		if v, ok := instr.(ssa.Value); ok && madeSlice(v) {
			return
		}
		if !f.shape(instr) {
			f.generic(instr)
		}
		if alloc, ok := instr.(*ssa.Alloc); ok {
			if k, ok := f.resultOf[alloc]; ok {
				f.line("%s", f.callText(saveResult(k, alloc), nil))
			}
		}
	}
}

// generic carries out an instruction through its Op.
func (f *flattener) generic(instr ssa.Instruction) {
	results := f.results(instr)
	if call := f.callText(f.plan(instr), results); len(results) > 0 {
		f.line("%s = %s", strings.Join(f.parts(instr.(ssa.Value)), ", "), call)
	} else {
		f.line("%s", call)
	}
}

func (f *flattener) jump(from *ssa.BasicBlock, k int) {
	to := from.Succs[k]
	phis, sources := edge(from, k)
	names := make([]string, len(phis))
	for i, source := range sources {
		names[i] = f.as(source, f.hostOf(phis[i]))
		if overwritten(source, phis[:i]) {
			saved := f.variable(f.hostOf(phis[i]))
			f.line("%s = %s", saved, names[i])
			names[i] = saved
		}
	}
	for i, phi := range phis {
		f.line("%s = %s", f.name(phi), names[i])
	}
	if backward(from, to) {
		f.line("%s", f.callText(effect(func(fr *machine.Frame, _ values) { fr.Thread.Poll() }), nil))
	}
	f.line("goto L%d", to.Index)
}
