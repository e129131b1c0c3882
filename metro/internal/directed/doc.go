// Package directed holds a finite Markov chain that need not be reversible, and finds its stationary
// law, hitting times, variances and laws.
//
// A chain is its rates r(i,j) for i ≠ j. The generator is minus A, where A has the entries -r(i,j) and
// Σ r(i,j) on its diagonal, and the transition matrix is M = I - A. No state is removed, so a node is a
// state. π is 0 at a transient one.
//
// Nothing here subtracts, but the centring of an observable and the probability of holding. So small
// results keep their digits. Linear systems are solved by the elimination of Grassmann, Taksar and Heyman,
// in the order and the fronts of package elim. Work is done in float64 where that loses nothing to
// underflow, and otherwise in wide numbers: see [arithmetic].
//
// Errors are worded for the users of package metro, and begin with its name.
package directed
