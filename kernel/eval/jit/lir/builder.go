package lir

// A Builder appends values to a block, and folds those that it can.
type Builder struct {
	*Func
	Block *Block
	// Site is given to the values that need one.
	Site int
	// Known, if set, returns an earlier value that equals a pure one, or nil.
	Known func(*Value) *Value
}

// At returns a builder for the end of a block that has no end yet.
func (f *Func) At(b *Block) *Builder { return &Builder{Func: f, Block: b} }

// Before calls emit with a builder that appends to a block just before its end.
func (f *Func) Before(block *Block, emit func(*Builder)) {
	end := block.End()
	block.Values = block.Values[:len(block.Values)-1]
	b := f.At(block)
	emit(b)
	b.Append(end)
}

// Append adds an existing value as it is.
func (b *Builder) Append(v *Value) { v.Block, b.Block.Values = b.Block, append(b.Block.Values, v) }

// Emit adds a value, or returns one that equals it.
func (b *Builder) Emit(v Value) *Value {
	if v.Range == (Range{}) {
		v.Range = Any
	}
	return b.Fold(b.newValue(v, nil))
}

// Fold is Emit for a value that exists. It returns nil for a Check that cannot fail.
func (b *Builder) Fold(v *Value) *Value {
	if folded := b.fold(v); folded != v {
		return folded
	}
	v.Block, v.Range = b.Block, v.Range.Within(rangeOf(v))
	if b.Known != nil {
		if known := b.Known(v); known != nil {
			return known
		}
	}
	b.Append(v)
	return v
}

// Op emits an operation whose type is that of its first argument.
func (b *Builder) Op(op Op, args ...*Value) *Value { return b.As(args[0].Type, op, args...) }

// As emits an operation of the given type.
func (b *Builder) As(t Type, op Op, args ...*Value) *Value {
	return b.Emit(Value{Op: op, Type: t, Args: args})
}

// Extend gives an integer the range of a narrower type.
func (b *Builder) Extend(x *Value, mem Mem) *Value {
	return b.Emit(Value{Op: Extend, Type: Int, Args: []*Value{x}, Access: Access{Mem: mem}})
}

// Round rounds a float to an integer.
func (b *Builder) Round(x *Value, direction int64) *Value {
	return b.Emit(Value{Op: Round, Type: x.Type, Args: []*Value{x}, Int: direction})
}

// SignBit returns the constant of a floating-point type that has only its sign set.
func (b *Builder) SignBit(t Type) *Value {
	if t == F32 {
		return b.Const(t, 1<<31)
	}
	return b.Const(t, -1<<63)
}

// Negate returns -x.
func (b *Builder) Negate(x *Value) *Value {
	if x.Type == Int {
		return b.Op(Sub, b.Int(0), x)
	}
	return b.Op(Xor, x, b.SignBit(x.Type))
}

// Set returns a test as 0 or 1, or as a mask.
func (b *Builder) Set(t Test) *Value {
	v := Value{Op: Set, Type: Int, Cond: t.Cond, Args: []*Value{t.X, t.Y}}
	if t.X.Type.IsVector() {
		v.Type = Ints
	}
	return b.Emit(v)
}

// NonZero is the test of a bool, or that a pointer is not nil.
func (b *Builder) NonZero(x *Value) Test { return Test{Ne, x, b.Const(x.Type, 0)} }

// Select returns yes if the test holds, and otherwise no.
func (b *Builder) Select(t Test, yes, no *Value) *Value {
	if yes.Type.IsVector() {
		return b.As(yes.Type, Blend, b.Set(t), yes, no)
	}
	return b.Emit(Value{Op: Select, Type: yes.Type, Cond: t.Cond, Args: []*Value{t.X, t.Y, yes, no}})
}

// Check calls the func value fail with two integers unless the test holds.
func (b *Builder) Check(t Test, fail, x, y *Value) {
	b.Emit(Value{Op: Check, Cond: t.Cond, Args: []*Value{t.X, t.Y, fail, x, y}, Site: b.Site})
}

// Call calls a func value, and returns the words of its results.
func (b *Builder) Call(c *Callee, function *Value, args ...*Value) []*Value {
	call := b.Emit(Value{Op: Call, Callee: c, Args: append([]*Value{function}, args...), Site: b.Site})
	results := make([]*Value, len(c.Out))
	for i, slot := range c.Out {
		results[i] = b.Emit(Value{Op: Result, Type: slot.Type, Args: []*Value{call}, Int: int64(i)})
	}
	return results
}

// End ends the block.
func (b *Builder) End(op Op, args ...*Value) {
	b.Append(b.newValue(Value{Op: op, Args: args, Site: b.Site}, nil))
}

// Jump ends the block with a jump, on which the phis of the target take the arguments.
func (b *Builder) Jump(to *Block, args ...*Value) {
	b.End(Jump)
	Link(b.Block, to, args...)
}

// If ends the block with a branch to two blocks that have no phis.
func (b *Builder) If(t Test, yes, no *Block) {
	b.End(If, t.X, t.Y)
	b.Block.End().Cond = t.Cond
	Link(b.Block, yes)
	Link(b.Block, no)
}

// Require goes on in a new block if the test holds, and otherwise leaves for a block that has no phis.
func (b *Builder) Require(t Test, otherwise *Block) {
	next := b.NewBlock()
	b.If(t, next, otherwise)
	b.Block = next
}

// Unless returns usual if all the tests hold. Otherwise it returns what rare emits, in a cold block.
func (b *Builder) Unless(tests []Test, usual []*Value, rare func() []*Value) []*Value {
	cold := b.NewColdBlock()
	for _, t := range tests {
		b.Require(t, cold)
	}
	return b.Merge(usual, cold, rare)
}

// Merge joins the present block, which yields values, with another that emit fills.
func (b *Builder) Merge(values []*Value, other *Block, emit func() []*Value) []*Value {
	join := b.NewBlock()
	for _, v := range values {
		b.NewPhi(join, v.Type)
	}
	b.Jump(join, values...)
	b.Block = other
	others := emit()
	b.Jump(join, others...)
	b.Block = join
	return append([]*Value(nil), join.Phis...)
}
