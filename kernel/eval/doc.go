// Package eval keeps the declarations of a notebook and runs its cells. It knows
// nothing of Jupyter and needs no Go toolchain.
//
//	cell -> package syntax -> go/types -> package rewrite -> go/ssa -> package lower -> yaegi
//
// The notebook is a table of declarations, kept as syntax. Each cell is checked
// as a small package of its own, together with the declarations that it reaches:
// types and constants whole, functions by their signatures, variables by their
// types. So the cost of a cell does not depend on the size of the notebook.
//
// A cell that does not compile changes nothing. One that does declares its types,
// constants and functions at once, and each variable when its statement completes.
//
// A compiled function remembers the versions of the names that it uses. When it
// is called after one of them has changed, it is checked and compiled again. A
// function that is taken as a value is pinned to the declaration that it had.
//
// Packages assist and override read the table through a [View].
package eval
