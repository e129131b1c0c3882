// Package lower compiles functions in SSA form to code that the machine runs.
//
// yaegi miscomputes much ordinary Go, so it is given only flat Go: one function
// with declared variables, labels, and statements of a few shapes that it runs
// right, such as t = a + b, t = *p and t = &s[i]. It sees no type declaration,
// method, function literal or constant. Every other instruction becomes a call
// of an [Op], a host function made for that instruction. A check guards each
// shape that could panic, so every panic comes from an Op, with Go's message
// and the cell's position.
package lower
