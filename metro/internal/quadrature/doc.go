// Package quadrature integrates over the box of a target by the midpoint rule, and extrapolates the
// values on several grids to their limit.
//
// The nodes are the centres that package grid gives to a chain. A grid is never stored, and the sums
// are in [wide.Float], so they neither overflow nor underflow. Errors are worded for the users of
// package metro, and begin with its name.
package quadrature
