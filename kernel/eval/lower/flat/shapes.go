package flat

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

// shape writes an instruction as a statement that yaegi runs right, if there
// is one.
func (f *flattener) shape(instr ssa.Instruction) bool {
	switch i := instr.(type) {
	case *ssa.BinOp:
		return f.binary(i)
	case *ssa.UnOp:
		return f.unary(i)
	case *ssa.Convert:
		from, to := f.HostOf(i.X), f.HostOf(i)
		if !erase.IsNumber(from) || !erase.IsNumber(to) || to.Kind() == reflect.Float32 {
			return false
		}
		if !erase.IsInteger(from) && erase.IsInteger(to) && to.Size() < 8 { // yaegi would go by way of 64 bits.
			return false
		}
		f.line("%s = %s(%s)", f.name(i), f.typeName(to), f.name(i.X))
	case *ssa.ChangeType:
		if f.HostOf(i) != f.HostOf(i.X) {
			return false
		}
		f.line("%s = %s", f.name(i), f.name(i.X))
	case *ssa.Alloc:
		host := f.Host(ir.Pointee(i.Type()))
		if host.Size() >= ops.LargeVariable {
			return false
		}
		f.line("%s = new(%s)", f.name(i), f.typeName(host))
	case *ssa.Store:
		if f.HostOf(i.Addr).Elem() != f.HostOf(i.Val) {
			return false
		}
		f.guardNil(i.Addr)
		f.line("*%s = %s", f.name(i.Addr), f.name(i.Val))
	case *ssa.FieldAddr:
		structure := f.HostOf(i.X).Elem()
		if structure.Kind() != reflect.Struct || structure.Name() != "" || ir.BlankField(i) {
			return false
		}
		field := structure.Field(i.Field)
		if reflect.PointerTo(field.Type) != f.HostOf(i) {
			return false
		}
		f.guardNil(i.X)
		f.line("%s = &%s.%s", f.name(i), f.name(i.X), field.Name)
	case *ssa.IndexAddr:
		return f.element(i, i.X, i.Index)
	case *ssa.Index:
		return f.element(i, i.X, i.Index)
	case *ssa.Call:
		builtin, ok := i.Call.Value.(*ssa.Builtin)
		if !ok || builtin.Name() != "len" || f.HostOf(i.Call.Args[0]).Kind() != reflect.Slice {
			return false
		}
		f.line("%s = len(%s)", f.name(i), f.name(i.Call.Args[0]))
	default:
		return false
	}
	return true
}

// guard panics with err if the condition holds.
func (f *flattener) guard(condition string, err machine.RuntimeError) {
	f.line("if %s {", condition)
	f.line("%s", f.callText(ops.Statement(func(*machine.Frame, values) { panic(err) }), nil))
	f.line("}")
}

func (f *flattener) guardNil(pointer ssa.Value) {
	if !ir.NeverNil(pointer) {
		f.guard(f.name(pointer)+" == nil", machine.ErrNil)
	}
}

func (f *flattener) binary(i *ssa.BinOp) bool {
	basic, ok := i.X.Type().Underlying().(*types.Basic)
	if !ok || basic.Kind() == types.UnsafePointer {
		return false
	}
	host := f.HostOf(i.X)
	if i.Op == token.MUL && basic.Info()&types.IsComplex != 0 {
		f.line("%s = %s", f.name(i), f.callText(ops.Expression(multiplyComplex, i.X, i.Y), []reflect.Type{f.HostOf(i)}))
		return true
	}
	x, y := f.name(i.X), ""
	c, _ := i.Y.(*ssa.Const)
	switch i.Op {
	case token.SHL, token.SHR:
		count := f.HostOf(i.Y)
		if y = f.name(i.Y); count.Kind() <= reflect.Int64 && (c == nil || c.Int64() < 0) {
			f.guard(y+" < "+f.global(reflect.Zero(count)), machine.ErrShift)
		}
		unsigned := f.variable(reflect.TypeFor[uint64]())
		f.line("%s = uint64(%s)", unsigned, y)
		y = unsigned
	case token.QUO, token.REM:
		if y = f.as(i.Y, host); erase.IsInteger(host) && (c == nil || f.Literal(c).IsZero()) {
			f.guard(y+" == "+f.global(reflect.Zero(host)), machine.ErrDivide)
		}
	default:
		y = f.as(i.Y, host)
	}
	f.line("%s = %s %s %s", f.name(i), x, i.Op, y)
	return true
}

func (f *flattener) unary(i *ssa.UnOp) bool {
	switch i.Op {
	case token.ARROW:
		return false
	case token.MUL:
		if f.HostOf(i.X).Elem() != f.HostOf(i) {
			return false
		}
		f.guardNil(i.X)
	}
	f.line("%s = %s%s", f.name(i), i.Op, f.name(i.X))
	return true
}

// element writes &s[i] for a slice or a pointer to an array, or a[i] for an array.
func (f *flattener) element(v ssa.Value, sequence, index ssa.Value) bool {
	host, want, format := f.HostOf(sequence), f.HostOf(v), "%s = %s[%s]"
	if host.Kind() == reflect.Pointer {
		host = host.Elem()
	}
	if _, address := v.(*ssa.IndexAddr); address {
		want, format = want.Elem(), "%s = &%s[%s]"
	}
	if host.Kind() != reflect.Slice && host.Kind() != reflect.Array || host.Elem() != want || f.HostOf(index) != reflect.TypeFor[int]() {
		return false
	}
	s, i := f.name(sequence), f.name(index)
	if f.HostOf(sequence).Kind() == reflect.Pointer {
		f.guardNil(sequence)
		format = "%s = &(*%s)[%s]"
	}
	if c, ok := index.(*ssa.Const); !ok || host.Kind() == reflect.Slice || uint64(c.Int64()) >= uint64(host.Len()) {
		length := fmt.Sprintf("uint(len(%s))", s)
		if host.Kind() == reflect.Array {
			length = f.global(reflect.ValueOf(uint(host.Len())))
		}
		f.line("if uint(%s) >= %s {", i, length)
		f.line("%s", f.callText(f.Plan(v.(ssa.Instruction)), nil)) // for its panic
		f.line("}")
	}
	f.line(format, f.name(v), s, i)
	return true
}
