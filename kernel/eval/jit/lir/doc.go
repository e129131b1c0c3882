// Package lir is the low-level intermediate representation from which machine code is made.
//
// A [Func] is a graph of blocks in static single assignment form. Each [Value] is one
// machine word, or a vector of them: structs, slices and strings have been taken apart.
// An integer is always 64 bits wide. One of a narrower Go type is kept sign-extended or
// zero-extended, by an [Extend] after each operation that could carry out of it.
//
// A value of type [Ptr] is nil or points into an object, wherever it is live, since the
// garbage collector may see it at any call. So an address is a base, which is such a pointer,
// with an index and an offset that are added only by the instruction that uses it.
//
// Floating-point operations are those of IEEE 754, one at a time. Nothing here changes
// their order or fuses them.
package lir
