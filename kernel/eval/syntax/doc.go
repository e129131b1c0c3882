// Package syntax parses the text of a cell, in which imports, declarations and
// statements may come in any order.
//
// Each cell has a number, and the positions in its trees begin at that number times
// ir.CellSpan. So the trees of many cells can be checked together, and a
// position alone tells its cell. Offsets are in bytes.
package syntax
