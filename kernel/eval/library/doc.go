// Package library is what cells can import: the types of compiled packages for
// the type checker, and their values for the running code. It needs no Go
// toolchain.
//
// Compiled code cannot be instantiated at run time. So the generic functions of
// the standard library are written again in the folder generic, as source that
// is lowered like a cell, and they take the place of the real ones.
package library
