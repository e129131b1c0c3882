// Package dyn represents the types of cells at run time.
//
// Package reflect cannot make a named type or a method. So a type declared in a
// cell is erased: its values are held as those of a host type with the same
// layout, and a [Type] describes what reflect has lost. A type that loses
// nothing is native, and its values go into interfaces as they are. Any other
// value goes in as a [Box], and into a compiled interface such as
// sort.Interface as a generated adapter around its Box. The adapter also has those
// of the value's methods for which compiled code is known to test.
//
// An interface declared in a cell is held as an empty interface. Where a type
// refers to itself, its host type has a placeholder of the same layout.
package dyn
