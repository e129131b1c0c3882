// Package scale is the arithmetic of an axis: the range of some values, the position of a value on a
// linear or logarithmic scale, and evenly spaced and round numbers.
//
// It holds over the whole of float64. Ranges may be subnormal, or wider than the largest finite
// number, and a value that has no place on a scale gives NaN or an infinity, never a panic.
package scale
