package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/machine"
)

// CellPath is the package path of everything that cells declare.
const CellPath = "main"

// A Linker finds what the notebook owns.
type Linker interface {
	// Variable returns the address of a variable of the notebook, which holds
	// values of the host type.
	Variable(g *ssa.Global, host reflect.Type) reflect.Value
	// Function returns a function that has source, in this cell or another.
	Function(*ssa.Function) *machine.Func
	// Value is Function for a function that is taken as a value.
	Value(*ssa.Function) *machine.Func
	// BrokenMethods names the methods of a type that no longer compile.
	BrokenMethods(typeName string) []string
	// Site returns a position's place in a cell, or nil.
	Site(token.Pos) *machine.Site
}

// A Program lowers the functions of one type check.
type Program struct {
	Package  *ssa.Package
	Linker   Linker
	Library  *library.Library
	Bridge   *bridge.Bridge
	Universe *dyn.Universe
	// NoFastPath leaves every function to yaegi.
	NoFastPath bool

	current     *ssa.Function
	pos         token.Pos // the last known position in current
	hosts       typeutil.Map
	described   typeutil.Map
	namer       namer
	withMethods []*types.Named
	tables      map[*dyn.Type]map[string]*dyn.Method

	callStatements map[token.Pos]bool // of current, once they are needed
}

// An Error is the refusal of a construct.
type Error struct {
	Pos token.Pos
	Err machine.Unsupported
}

// Error names the construct.
func (e *Error) Error() string { return e.Err.Error() }

func (p *Program) refuse(format string, args ...any) {
	panic(&Error{p.pos, machine.Unsupported(fmt.Sprintf(format, args...))})
}

// catch, when deferred, turns a refusal into an error.
func catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	default:
		panic(failure)
	}
}

// Lower compiles a function that has a body.
func (p *Program) Lower(fn *ssa.Function) (code *machine.Code, err error) {
	defer catch(&err)
	p.current, p.pos, p.callStatements = fn, fn.Pos(), nil
	p.namer.enter(fn)
	if receiver := fn.Signature.Recv(); receiver != nil && fn.Synthetic == "" {
		p.describe(receiver.Type()) // to renew the type's table of methods
	}
	code = &machine.Code{Name: displayName(fn), Wrapper: isWrapper(fn)}
	code.Renders = fn.Signature.Recv() != nil && !code.Wrapper && slices.Contains(renderingMethods, fn.Object().Name())
	for result := range fn.Signature.Results().Variables() {
		code.Results = append(code.Results, p.host(result.Type()))
	}
	if code.Wrapper {
		code.Forwards = p.forwardedTo(fn)
	}
	if code.Interpreted = leftToYaegi(fn); p.NoFastPath {
		code.Interpreted = "the fast path is turned off"
	}
	if code.Interpreted == "" {
		return p.asRoutine(fn, *code), nil
	}
	if !p.NoFastPath && mayRecur(fn) {
		code.Deep = p.asRoutine(fn, *code)
	}
	code.Body = p.flatten(fn).body()
	return code, nil
}

func (p *Program) asRoutine(fn *ssa.Function, code machine.Code) *machine.Code {
	code.Routine = p.weave(fn, code.Results)
	code.Body, code.Purity = code.Routine.Body, p.purity(fn)
	return &code
}

// renderingMethods are called by fmt, encoding/json and the display of a value.
var renderingMethods = []string{
	"String", "Error", "Format", "GoString", "MarshalJSON", "MarshalText", "UnmarshalJSON", "UnmarshalText", "Display", "Summary",
}

// NewVariable allocates a variable of type t and returns its address.
func (p *Program) NewVariable(t types.Type, pos token.Pos) (address reflect.Value, err error) {
	defer catch(&err)
	p.pos = pos
	host := p.host(t)
	return reflect.New(host), nil
}

// DeclareMethods gives the types that the lowered code uses their methods.
// Until then, lowering has changed nothing that running code could see. Unless
// replace is set, a type that has methods already is left as it is.
func (p *Program) DeclareMethods(replace bool) {
	for t, methods := range p.tables {
		isNew := len(methods) > 0
		for name := range methods {
			isNew = isNew && t.Declared(name) == nil
		}
		if isNew || replace {
			t.Declare(methods)
		}
	}
}

// AddMethod gives one of [Program.TypesWithMethods] a method that is implemented
// by f, unless it has one of that name.
func (p *Program) AddMethod(t *types.Named, method *types.Func, f *machine.Func) (err error) {
	defer catch(&err)
	if table := p.tables[p.describe(t)]; table[method.Name()] == nil {
		_, pointer := types.Unalias(method.Signature().Recv().Type()).(*types.Pointer)
		table[method.Name()] = &dyn.Method{Type: p.describe(withoutReceiver(method.Signature())), Pointer: pointer, Func: f}
	}
	return nil
}

// TypesWithMethods returns the notebook's types that the lowered code uses, if
// they have methods or are instances of a generic type.
func (p *Program) TypesWithMethods() []*types.Named { return p.withMethods }

// isWrapper reports whether go/ssa made the function up to forward to a method.
func isWrapper(fn *ssa.Function) bool { return fn.Syntax() == nil && fn.Object() != nil }

func (p *Program) forwardedTo(wrapper *ssa.Function) *machine.Func {
	for _, instr := range wrapper.Blocks[0].Instrs {
		if call, ok := instr.(*ssa.Call); ok && call.Call.StaticCallee() != nil {
			return p.function(call.Call.StaticCallee()).cell
		}
	}
	return nil
}

// at moves to an instruction. One that has no position takes that of the last
// one in its block that has, or else of the first, so that both ways of
// compiling report the same.
func (p *Program) at(instr ssa.Instruction) {
	if b := instr.Block(); instr == b.Instrs[0] {
		p.pos = blockPos(b)
	}
	if _, isPhi := instr.(*ssa.Phi); instr.Pos().IsValid() && !isPhi {
		p.pos = instr.Pos()
	}
}

func blockPos(b *ssa.BasicBlock) token.Pos {
	for outer := b; outer != nil; outer = outer.Idom() {
		for _, instr := range outer.Instrs {
			if _, isPhi := instr.(*ssa.Phi); instr.Pos().IsValid() && !isPhi {
				return instr.Pos()
			}
		}
	}
	return b.Parent().Pos()
}

// site returns the place in a cell of the instruction being lowered, or nil.
func (p *Program) site() *machine.Site {
	if isWrapper(p.current) {
		return nil
	}
	return p.Linker.Site(p.pos)
}

// displayName names a function for a traceback.
func displayName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		for parent.Parent() != nil {
			parent = parent.Parent()
		}
		if name := displayName(parent); name != "" {
			return "a function inside " + name
		}
		return "a function literal"
	}
	if fn.Object() == nil || Hidden(fn.Object().Name()) {
		return ""
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		return Receiver(fn.Signature).Obj().Name() + "." + fn.Object().Name()
	}
	return fn.Object().Name()
}

// HiddenPrefix begins the names that the notebook makes up. No identifier can.
const HiddenPrefix = "·"

// Hidden reports whether the notebook made the name up.
func Hidden(name string) bool { return strings.HasPrefix(name, HiddenPrefix) }

// Receiver returns the named type on which a concrete method is declared.
func Receiver(method *types.Signature) *types.Named {
	t := types.Unalias(method.Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}
