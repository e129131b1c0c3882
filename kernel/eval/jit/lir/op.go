package lir

// A Type says which kind of register holds a value.
type Type uint8

// The types. Ints and Floats are vectors of [Lanes] words.
const (
	Void Type = iota
	Int
	Ptr
	F32
	F64
	Ints
	Floats
)

// Lanes is the number of words in a vector.
const Lanes = 4

// IsInteger reports whether t is held in a general register.
func (t Type) IsInteger() bool { return t == Int || t == Ptr }

// IsVector reports whether t is Ints or Floats.
func (t Type) IsVector() bool { return t >= Ints }

// An Op is what a value does. In the comments, x, y and z are its arguments.
type Op uint8

// These belong to no block, and take no register.
const (
	Const Op = iota // the bits in Int, in every lane
	Arg             // the argument of the trampoline that Int numbers
	Local           // the address of an Area
)

// These depend on their arguments alone. All can be computed where they are not
// needed, except a division of integers.
const (
	Add Op = iota + Local + 1
	Sub
	Mul
	Div // For integers y is not 0, and MinInt64 / -1 wraps.
	DivU
	Rem
	RemU
	MulHigh // the upper half of the product
	MulHighU
	And // The logical operations also take floats, as bits.
	Or
	Xor
	Shl // A count is below 64. That of a float or a vector is a constant Int.
	ShrU
	Shr
	AddBits // the sum of two floats' bits, as integers
	Extend  // the low bits of x, as a Load of Mem would give them
	Min     // Go's min of two floats
	Sqrt
	Round   // to an integer, in the direction that Int gives
	FMA     // x*y + z, rounded once
	Convert // between Int, F32 and F64. A float out of range gives MinInt64 or MaxInt64, and NaN the first or 0.
	Bits    // x, as another type. An F32 is the low half of an Int, whose upper half is 0.
	Set     // 1 if x Cond y, and otherwise 0. For vectors, a mask: all ones in place of 1.
	Select  // the third argument if x Cond y, and otherwise the fourth
	Blend   // y in the lanes where the mask x is set, and otherwise z
	Splat   // x in every lane
	Pack    // the vector of its arguments
	Lane    // the lane of x that Int numbers
	Signs   // the top bits of the lanes of x, as an Int
	Math    // the Formula of its arguments
	Address // x + y*Scale + Int. It stays after the checks that make it a valid pointer.
)

// These have a fixed place.
const (
	Param Op = iota + Address + 1 // the word of the parameters that Int numbers
	Phi
	Load   // from x + y*Scale + Int
	Store  // z, to the same address
	New    // a zeroed Area. The func value x returns it, if it must be on the heap.
	Check  // Unless x Cond y, calls z(frame, Site, a, b) with the next two arguments. That panics.
	Call   // of the Go func value x, with the other arguments, as Callee says
	Result // the word of the Call x that Int numbers. The results directly follow their call.
)

// These end a block.
const (
	Jump   Op = iota + Result + 1
	If        // to the first successor if x Cond y
	Return    // with the words of the results
	Trap      // is never reached
)

// IsFixed reports whether the value belongs to no block.
func (op Op) IsFixed() bool { return op <= Local }

// IsPure reports whether two values of the operation are equal if their operands are.
func (op Op) IsPure() bool { return Add <= op && op <= Address }

// The arguments of the trampoline.
const (
	ArgFrame    = iota // whatever the caller wants to pass to the functions that are called
	ArgScalars         // the address of the parameters that are not pointers, and later of such results
	ArgPointers        // likewise for pointers
)

// The directions of Round.
const (
	ToEven = iota
	Down
	Up
	ToZero
)

// A Cond compares two values. Lt and Le are false for a NaN, so NotLt is not Le reversed.
type Cond uint8

// The conditions, each beside its negation.
const (
	Eq Cond = iota
	Ne
	Lt
	NotLt
	Le
	NotLe
	LtU
	NotLtU
	LeU
	NotLeU
)

// Not returns the negation.
func (c Cond) Not() Cond { return c ^ 1 }

// IsNegation reports whether c is Ne or one of the conditions that begin with Not.
func (c Cond) IsNegation() bool { return c&1 == 1 }

// A Mem is the width of an integer in memory, and how it is extended.
type Mem uint8

// The widths. Full is the size of the value's own type.
const (
	Full Mem = iota
	I8
	U8
	I16
	U16
	I32
	U32
)

// Bits returns the width of an integer.
func (m Mem) Bits() int { return [...]int{64, 8, 8, 16, 16, 32, 32}[m] }

// Signed reports whether a narrow integer is sign-extended.
func (m Mem) Signed() bool { return m&1 == 1 }

// Extend returns x as it would be after a store and a load.
func (m Mem) Extend(x int64) int64 {
	unused := 64 - m.Bits()
	if m.Signed() {
		return x << unused >> unused
	}
	return int64(uint64(x) << unused >> unused)
}
