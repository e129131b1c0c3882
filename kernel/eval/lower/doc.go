// Package lower compiles functions in SSA form to code that package machine runs. It
// chooses a back end for each function, and collects the method tables of the types
// that the code uses. The rest is in the packages beneath it:
//
//	ir       questions about the SSA form, and the names that the notebook makes up
//	erase    the host type, name, key and run-time description of a type
//	ops      a host function for every instruction that is not arithmetic or a branch
//	effects  whether a function is free of side effects
//	flat     the back end that writes flat Go for yaegi, and takes any function
//	native   the back end for loops and for functions that are called often, to machine code
//
// The first four know of no back end, and only this package imports one. Both back
// ends give the same results to the bit, and the same panics at the same positions.
//
// A construct that cannot run faithfully is refused by a panic with an
// [erase.Refusal], which the methods of [Program] return as an [*Error].
package lower
