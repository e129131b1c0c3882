package lir

import (
	"math"
	"slices"
	"unsafe"
)

// A Func is a function.
type Func struct {
	// Blocks begins with the entry, to which nothing jumps.
	Blocks []*Block
	// Legal is set once addresses have the forms of the machine, and must keep them.
	Legal bool

	numValues, numBlocks int
	fixed                map[fixedKey]*Value
}

type fixedKey struct {
	op   Op
	t    Type
	bits int64
	area *Area
}

// A Block is a run of values. The last one is a Jump, an If, a Return or a Trap.
type Block struct {
	ID int // below [Func.NumBlocks]
	// Each phi has an argument for each predecessor.
	Phis, Values []*Value
	// The successors of an If differ.
	Preds, Succs []*Block
	// Cold marks a block that seldom runs.
	Cold bool

	analysis
}

// End returns the value that ends the block.
func (b *Block) End() *Value { return b.Values[len(b.Values)-1] }

// Towards returns what holds when a block that ends in an If goes to a successor.
func (b *Block) Towards(succ *Block) Test {
	if b.Succs[0] == succ {
		return b.End().Test()
	}
	return b.End().Test().Not()
}

// NumValues bounds the IDs of values.
func (f *Func) NumValues() int { return f.numValues }

// NumBlocks bounds the IDs of blocks.
func (f *Func) NumBlocks() int { return f.numBlocks }

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.numBlocks}
	f.numBlocks, f.Blocks = f.numBlocks+1, append(f.Blocks, b)
	return b
}

// NewColdBlock adds an empty block that seldom runs.
func (f *Func) NewColdBlock() *Block {
	b := f.NewBlock()
	b.Cold = true
	return b
}

// NewPhi adds a phi with no arguments yet.
func (f *Func) NewPhi(b *Block, t Type) *Value {
	phi := f.newValue(Value{Op: Phi, Type: t, Range: Any}, b)
	b.Phis = append(b.Phis, phi)
	return phi
}

func (f *Func) newValue(v Value, b *Block) *Value {
	v.ID, v.Block, v.replacement = f.numValues, b, nil
	f.numValues++
	return &v
}

// intern returns the one value of the function that equals v, which belongs to no block.
func (f *Func) intern(v Value) *Value {
	key := fixedKey{v.Op, v.Type, v.Int, v.Area}
	if f.fixed[key] == nil {
		if f.fixed == nil {
			f.fixed = map[fixedKey]*Value{}
		}
		if v.Range = Any; v.Op == Const {
			v.Range = Range{v.Int, v.Int}
		}
		f.fixed[key] = f.newValue(v, nil)
	}
	return f.fixed[key]
}

// Const returns a constant by its bits. One of type Ptr must be nil.
func (f *Func) Const(t Type, bits int64) *Value {
	return f.intern(Value{Op: Const, Type: t, Int: bits})
}

// Int returns an integer constant.
func (f *Func) Int(x int64) *Value { return f.Const(Int, x) }

// Float returns a constant of type F32, F64 or Floats.
func (f *Func) Float(t Type, x float64) *Value {
	if t == F32 {
		return f.Const(t, int64(math.Float32bits(float32(x))))
	}
	return f.Const(t, int64(math.Float64bits(x)))
}

// Pointer returns a constant pointer. The code keeps its object alive.
func (f *Func) Pointer(p unsafe.Pointer) *Value {
	return f.intern(Value{Op: Const, Type: Ptr, Int: int64(uintptr(p)), Pointer: p})
}

// Arg returns an argument of the trampoline.
func (f *Func) Arg(n int) *Value { return f.intern(Value{Op: Arg, Type: Ptr, Int: int64(n)}) }

// Local returns the address of an area.
func (f *Func) Local(area *Area) *Value { return f.intern(Value{Op: Local, Type: Ptr, Area: area}) }

// Values yields the phis and the other values of the blocks.
func Values(blocks []*Block) func(yield func(*Value) bool) {
	return func(yield func(*Value) bool) {
		for _, b := range blocks {
			for _, list := range [][]*Value{b.Phis, b.Values} {
				for _, v := range list {
					if !yield(v) {
						return
					}
				}
			}
		}
	}
}

// Size counts the values of the blocks.
func Size(blocks []*Block) (n int) {
	for _, b := range blocks {
		n += len(b.Phis) + len(b.Values)
	}
	return n
}

// Uses returns the values that use each one, by its ID.
func (f *Func) Uses() [][]*Value {
	uses := make([][]*Value, f.numValues)
	for v := range Values(f.Blocks) {
		for _, x := range v.Args {
			uses[x.ID] = append(uses[x.ID], v)
		}
	}
	return uses
}

// Link adds an edge, on which the phis of its target take the arguments.
func Link(from, to *Block, args ...*Value) {
	from.Succs, to.Preds = append(from.Succs, to), append(to.Preds, from)
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, args[i])
	}
}

// Incoming returns the arguments that the phis of b take from a predecessor.
func (b *Block) Incoming(from *Block) []*Value {
	k, args := slices.Index(b.Preds, from), make([]*Value, len(b.Phis))
	for i, phi := range b.Phis {
		args[i] = phi.Args[k]
	}
	return args
}

// RemovePred forgets an edge into b. The other end is left to the caller.
func (b *Block) RemovePred(from *Block) {
	k := slices.Index(b.Preds, from)
	b.Preds = slices.Delete(b.Preds, k, k+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, k, k+1)
	}
}

// Redirect gives an edge a new target, whose phis take the arguments.
func Redirect(from, old, to *Block, args ...*Value) {
	old.RemovePred(from)
	Link(from, to, args...)
	from.Succs = from.Succs[:len(from.Succs)-1]
	from.Succs[slices.Index(from.Succs, old)] = to
}

// Funnel leads some edges into b through a new block, which it returns.
func (f *Func) Funnel(b *Block, preds ...*Block) *Block {
	funnel := f.NewBlock()
	for _, phi := range b.Phis {
		f.NewPhi(funnel, phi.Type)
	}
	for _, pred := range preds {
		Redirect(pred, b, funnel, b.Incoming(pred)...)
	}
	f.At(funnel).Jump(b, funnel.Phis...)
	return funnel
}

// HandOver gives the successors of b to another block, which has none.
func (b *Block) HandOver(to *Block) {
	for _, succ := range b.Succs {
		succ.Preds[slices.Index(succ.Preds, b)] = to
	}
	b.Succs, to.Succs = nil, b.Succs
}

// Split moves the values of b from the k-th on to a new block, and leaves b without an end.
func (f *Func) Split(b *Block, k int) *Block {
	rest := f.NewBlock()
	b.Values, rest.Values = slices.Clip(b.Values[:k]), b.Values[k:]
	for _, v := range rest.Values {
		v.Block = rest
	}
	b.HandOver(rest)
	return rest
}

// Rewrite emits the values of the blocks again. For each it calls change, with the builder
// in its place. That reports whether it has dealt with the value, and may add blocks.
func (f *Func) Rewrite(blocks []*Block, change func(b *Builder, v *Value) bool) {
	for _, block := range slices.Clone(blocks) {
		b, values, ends := f.At(block), block.Values, new(Block)
		block.Values = nil
		block.HandOver(ends)
		for _, v := range values {
			for i, x := range v.Args {
				v.Args[i] = x.Resolved()
			}
			if b.Site = v.Site; v.Op >= Jump || !change(b, v) {
				b.Append(v)
			}
		}
		ends.HandOver(b.Block)
	}
}
