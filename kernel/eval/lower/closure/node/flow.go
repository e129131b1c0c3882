package node

import (
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// A Block is a run of statements. It goes on to Else unless its Condition holds,
// and the function returns if there is no block to go on to.
type Block struct {
	Stmts      []Stmt
	Condition  func(P) bool
	Then, Else *Block
}

// Run returns the function that begins at the block.
func Run(entry *Block) func(P) {
	if entry.Then == nil && entry.Else == nil && len(entry.Stmts) == 1 {
		return entry.Stmts[0]
	}
	return func(p P) {
		for b := entry; b != nil; {
			for _, s := range b.Stmts {
				s(p)
			}
			if b.Condition != nil && b.Condition(p) {
				b = b.Then
			} else {
				b = b.Else
			}
		}
	}
}

// Poll lets an interrupt end a loop.
func Poll(site *machine.Site) Stmt {
	return func(p P) {
		if fr := Frame(p); fr.Thread.Stopped() {
			fr.Site = site
			fr.Thread.Poll()
		}
	}
}

// A Transfer copies a value between the registers of a caller and its callee.
type Transfer struct {
	Caller, Callee uintptr
	Move           func(dst, src P)
}

// A Call is a call of a cell's function, or of a func value.
type Call struct {
	// Func is the function, if it is known. Otherwise field number Value of the
	// registers, at ValueOffset, holds it.
	Func        *machine.Func
	Value       int
	ValueOffset uintptr

	Args, Results []Transfer
	// Memo is the offset of a register of type CallMemo.
	Memo uintptr
	Site *machine.Site
	// General makes the call if the callee is not a routine.
	General Stmt
}

// A CallMemo keeps what a call can use again the next time.
type CallMemo struct {
	closure   *machine.Closure
	registers *machine.Header
}

// CallMemoType is the type of a call's Memo.
var CallMemoType = reflect.TypeFor[CallMemo]()

// Stmt returns the call as a statement.
func (c Call) Stmt() Stmt {
	return func(p P) {
		fr, memo := Frame(p), (*CallMemo)(unsafe.Add(p, c.Memo))
		t, f := fr.Thread, c.Func
		fr.Site = c.Site
		if f == nil {
			if !memo.closure.Is(*(*P)(unsafe.Add(p, c.ValueOffset))) {
				memo.closure = t.Identify((*machine.Header)(p).Fields.Field(c.Value))
			}
			if memo.closure == nil || memo.closure.Func == nil {
				memo.closure = nil
				c.General(p)
				return
			}
			f = memo.closure.Func
		}
		code := f.Code(t)
		r := code.Routine
		if r == nil || r.Defers {
			code = code.AtDepthOf(t)
			if r = code.Routine; r == nil || r.Defers {
				c.General(p)
				return
			}
		}
		h := memo.registers
		if !h.Suits(r) {
			h = r.Acquire()
		}
		h.Bind(memo.closure)
		for _, x := range c.Args {
			x.Move(unsafe.Add(P(h), x.Callee), unsafe.Add(p, x.Caller))
		}
		t.Enter(code, h)
		for _, x := range c.Results {
			x.Move(unsafe.Add(p, x.Caller), unsafe.Add(P(h), x.Callee))
		}
		if r.Leaf {
			memo.registers = h
		} else {
			h.Release()
		}
	}
}
