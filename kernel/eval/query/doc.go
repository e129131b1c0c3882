// Package query answers questions about type-checked cells: which nodes enclose a
// position, which names are in scope there, and what may follow a dot. Hints for
// compile errors and the editor's help both rest on it.
//
// A name is visible if a cell could write it: it is exported, or a cell declares it.
package query
