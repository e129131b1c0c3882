// Package lower compiles functions in SSA form to code that the machine runs, in
// one of two ways that give the same results to the bit.
//
// yaegi miscomputes much ordinary Go, so it is given only flat Go: one function
// with declared variables, labels, and statements of a few shapes that it runs
// right, such as t = a + b, t = *p and t = &s[i]. It sees no type declaration,
// method, function literal or constant. Every other instruction becomes a call
// of an [Op], a host function made for that instruction. A check guards each
// shape that could panic, so every panic comes from an Op, with Go's message
// and the cell's position.
//
// The fast path compiles numeric functions and loops to Go closures (see package
// node), with single-use values fused into expression trees. It calls the same
// Ops for whatever is not numeric, so a print does not slow the loop around it.
package lower
