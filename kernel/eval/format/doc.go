// Package format prints the values of cells as package fmt would, had their
// types been compiled, and renders a value briefly for display.
//
// It walks composite values itself, since only a dyn.Type knows their names and
// methods, and leaves numbers and strings to package fmt.
package format
