// Package eval runs Go in the cells of a notebook. It knows nothing of Jupyter
// and needs no Go toolchain.
//
//	cell -> go/parser -> go/types -> package rewrite -> go/ssa -> package lower -> yaegi
//
// The notebook is a table of declarations, kept as syntax. Each cell is checked
// as a small package of its own, together with the declarations that it reaches:
// types and constants whole, functions by their signatures, variables by their
// types. So the cost of a cell does not depend on the size of the notebook.
//
// A compiled function remembers the versions of the names that it uses. When it
// is called after one of them has changed, it is checked and compiled again. A
// function that is taken as a value stays with the declaration that it had.
//
// Completion and inspection mend a draft of a cell until it parses, and stop after
// the type check.
package eval
