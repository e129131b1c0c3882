package lir

// An Access describes a use of memory.
type Access struct {
	// Scale is the size of what the index counts. A back end is given only 1, 2, 4 and 8.
	Scale  int64
	Mem    Mem
	Class  Class
	Region Region
}

// A Class is a kind of word in memory. Go's types keep a word of one class from
// being used as one of another. The front end numbers its own from FirstClass.
type Class uint8

// The classes with a meaning of their own.
const (
	Volatile Class = iota // may change at any time
	Frozen                // never changes
	Flag                  // a bool, for which a loop may wait
	FirstClass
)

// A Region says what a word is part of.
type Region uint8

// The regions.
const (
	// Field is a word at a fixed offset from a pointer. It exists if that is not nil.
	Field Region = iota
	// Element lies in an array. It exists only after a check of its index, so such an Address is not nil.
	Element
	// Global lies in a variable with a constant address, and in no array.
	Global
)

// An Addr is the address Base + Index*Scale + Offset.
type Addr struct {
	Base, Index   *Value // Index may be nil.
	Scale, Offset int64
	Region        Region
}

// Plus returns the address some bytes further on.
func (a Addr) Plus(offset int64) Addr {
	a.Offset += offset
	return a
}

// Addr returns the address of a Load, a Store or an Address.
func (v *Value) Addr() Addr {
	a := Addr{Base: v.Args[0], Offset: v.Int, Region: v.Region}
	if !v.Args[1].IsConst(0) {
		a.Index, a.Scale = v.Args[1], v.Scale
	}
	return a
}

// Size returns the number of bytes that a Load or a Store touches.
func (v *Value) Size() int64 {
	switch t := v.Held().Type; {
	case t == F32:
		return 4
	case t.IsVector():
		return 8 * Lanes
	}
	return int64(v.Mem.Bits() / 8)
}

// Held returns the value that a Load has read or a Store has written.
func (v *Value) Held() *Value {
	if v.Op == Store {
		return v.Args[2]
	}
	return v
}

// SameWord reports whether two loads or stores surely touch the same word.
func SameWord(v, w *Value) bool {
	return v.Args[0] == w.Args[0] && v.Args[1] == w.Args[1] && v.Scale == w.Scale && v.Int == w.Int &&
		v.Class == w.Class && v.Mem == w.Mem && v.Held().Type == w.Held().Type
}

// MayAlias reports whether two loads or stores could touch the same word, if their operands keep their values.
func MayAlias(v, w *Value) bool {
	a, b := v.Addr(), w.Addr()
	if a.Base.Op == Const && b.Base.Op == Const {
		b.Base, b.Offset = a.Base, b.Offset+b.Base.Int-a.Base.Int
	}
	if a.Base == b.Base && a.Index == b.Index && a.Scale == b.Scale && (a.Offset >= b.Offset+w.Size() || b.Offset >= a.Offset+v.Size()) {
		return false
	}
	return MayEverAlias(v, w)
}

// MayEverAlias is MayAlias for any values of the operands, as in two rounds of a loop.
func MayEverAlias(v, w *Value) bool {
	a, b := v.Addr(), w.Addr()
	switch {
	case v.Class != w.Class, a.Base != b.Base && a.Base.Op == New && b.Base.Op == New:
		return false
	case a.Base.Op == Const && b.Base.Op == Const && a.Index == nil && b.Index == nil:
		return a.Base.Int+a.Offset == b.Base.Int+b.Offset
	}
	return a.Region == b.Region || a.Region == Field || b.Region == Field
}

// Element returns the address of an element of the array at a.
func (b *Builder) Element(a Addr, index *Value, size int64) Addr {
	a.Region = Element
	switch {
	case size == 0:
	case index.Op == Const:
		a.Offset += index.Int * size
	case a.Index == nil:
		a.Index, a.Scale = index, size
	default:
		unit := gcd(a.Scale, size)
		a.Index = b.Op(Add, b.Op(Mul, a.Index, b.Int(a.Scale/unit)), b.Op(Mul, index, b.Int(size/unit)))
		a.Scale = unit
	}
	return a
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Load reads a word.
func (b *Builder) Load(t Type, a Addr, mem Mem, class Class) *Value {
	return b.Emit(b.At(Value{Op: Load, Type: t, Access: Access{Mem: mem, Class: class}}, a))
}

// Store writes a word.
func (b *Builder) Store(a Addr, x *Value, mem Mem, class Class) {
	b.Emit(b.At(Value{Op: Store, Args: []*Value{nil, nil, x}, Access: Access{Mem: mem, Class: class}}, a))
}

// Address returns an address as a pointer, which must be a valid one.
func (b *Builder) Address(a Addr) *Value { return b.Emit(b.At(Value{Op: Address, Type: Ptr}, a)) }

// At returns a Load, a Store or an Address with another address.
func (b *Builder) At(v Value, a Addr) Value {
	if a.Index == nil {
		a.Index, a.Scale = b.Int(0), 1
	}
	args := []*Value{a.Base, a.Index}
	if v.Op == Store {
		args = append(args, v.Args[2])
	}
	v.Args, v.Scale, v.Int, v.Region = args, a.Scale, a.Offset, a.Region
	return v
}

// maxFolded bounds the constants that move from an index into an offset or a scale,
// so that their products do not overflow.
const maxFolded = 1 << 24

// foldAddress moves what is constant in an address into its offset and its scale.
func (b *Builder) foldAddress(a Addr) Addr {
	if a.Base.Op == Address {
		inner, region := a.Base.Addr(), a.Base.Region
		if a.Index != nil {
			inner = b.Element(inner, a.Index, a.Scale)
		}
		if a.Region == Element { // An index alone does not make it one: a part of a slice may be nil.
			region = Element
		}
		a = inner.Plus(a.Offset)
		a.Region = region
	}
	isSmall := func(c int64) bool { return -maxFolded < c && c < maxFolded }
	for a.Index != nil {
		switch x, c := a.Index.PlusConst(); {
		case a.Index.Op == Const:
			a.Index, a.Scale, a.Offset = nil, 0, a.Offset+a.Index.Int*a.Scale
		case c != 0 && isSmall(c):
			a.Index, a.Offset = x, a.Offset+c*a.Scale
		case a.Index.Op == Mul && a.Index.Args[1].Op == Const && a.Index.Args[1].Int > 0 && isSmall(a.Index.Args[1].Int) && isSmall(a.Scale):
			a.Index, a.Scale = a.Index.Args[0], a.Scale*a.Index.Args[1].Int
		default:
			return a
		}
	}
	return a
}
