// Package library is what cells can import: the types of compiled packages for
// the type checker, and their values for the running code. It needs no Go
// toolchain.
//
// The types are stored data, and the values are those of the running program,
// which a later release of Go may have built for another platform. Where the two
// disagree the program is right: structs get its fields and constants its values.
// A function or a type that differs in any other way has no value, and is refused.
//
// Compiled code cannot be instantiated at run time. So the generic functions of
// the standard library are written again in the folder generic, as source that
// is lowered like a cell, and they take the place of the real ones.
package library
