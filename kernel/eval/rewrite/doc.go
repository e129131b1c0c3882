// Package rewrite changes checked syntax before go/ssa reads it, where go/ssa
// would give it another meaning than the gc compiler or the notebook does. There are three changes:
//
//   - Operands are evaluated in gc's order, which the language leaves open in part.
//   - A range over the indices of an array does not evaluate the array.
//   - A function that is used as a value is read from a variable that the notebook supplies.
//
// It works on copies, because a declaration is checked again after each
// redefinition, and it records the types of the nodes that it adds, so that
// nothing is checked twice. Names are resolved already, so a statement can be
// wrapped in a block without changing the scope of what it declares.
package rewrite
