// Package bounds bounds the spectral gap of a [markov.Chain]: from above by test functions, from below
// by the ground state and by paths, and from both sides by Cheeger's inequality.
//
// Q(x, y) = π(x)·M(x, y) is the flow along an edge. The gap is the least value of E(u)/Var(u) over the
// functions u that are not constant, where E(u) = ½ Σ (u(x) - u(y))² Q(x, y) is the Dirichlet form.
//
// Sums are of positive terms in [wide.Float], so a bound keeps its relative accuracy however small it
// is. Except for [Dirichlet], the chain must be irreducible, with two nodes or more. The caller checks
// results against [markov.Chain.CheckWalls].
package bounds
