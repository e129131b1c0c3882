// Package flat is the back end for yaegi. It takes any function, on any platform.
//
// yaegi miscomputes much ordinary Go, so it is given only flat Go: one function
// with declared variables, labels, and statements of a few shapes that it runs
// right, such as t = a + b, t = *p and t = &s[i]. It sees no type declaration,
// method, function literal or constant. Every other instruction becomes a call
// of its [ops.Op]. A check guards each shape that could panic, so every panic
// comes from an Op, with Go's message and the cell's position.
//
// In that text F is the function, fr its frame, p0 a parameter, t1 a variable, C0 a
// global that holds a constant, and L2 a block. The package h exports the host types
// and the Ops, as h.T0 and h.Op1.
package flat
