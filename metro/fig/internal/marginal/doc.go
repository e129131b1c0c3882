// Package marginal normalises a target of up to three dimensions by the midpoint rule, and gives its
// marginal laws in one and two coordinates, to draw over histograms of its draws.
//
// The grid is a product of cells along each axis. They are equal under the histogram and grow
// geometrically beyond it, so that a few million evaluations find both a well that the draws missed
// and a density that does not decay. Masses sum to 1. A threshold that is given no derivation is an
// empirical choice.
package marginal
