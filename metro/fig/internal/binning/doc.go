// Package binning chooses the bins of a histogram along one axis.
//
// Continuous values get bins that are equal on the axis, whether it is linear or logarithmic. Discrete
// values alias against those: a bin that holds three of their levels stands half as high again as one
// that holds two. So the package looks for levels, and puts the edges midway between them. It knows
// evenly spaced levels (lattice.go), such levels blurred until they overlap (periodicity.go), and
// uneven ones (levels.go).
//
// The bulk of the values lies between their 2% and 98% quantiles. Decisions are made on a sample that
// is drawn with a fixed seed, so the same values always get the same bins. A threshold that is given no
// derivation is an empirical choice.
package binning
