// Package elim solves linear systems on a network by sparse elimination.
//
// The systems are (A + K)x = b, where A is the symmetric form of I - M and K is a diagonal of
// killing rates. A pivot is never updated by subtraction: it is rebuilt as the sum of the rates
// out of its state (Grassmann, Taksar and Heyman). Every entry of the factor is then a sum of
// positive terms, and is accurate however badly the system is conditioned. So is every element
// of x if b is not negative.
//
// [Analyse] orders the states by nested dissection. The separators form a tree, and each is
// eliminated in a dense front that holds it and the later states that it is coupled to. Killing
// is one more row of every front, the ground, so the update that a front passes to its parent is
// a plain product of matrices. A [Plan] can then be factored by [Plan.Narrow] in float64, or by
// [Plan.Wide] in a range without practical limit. [Plan.Shifted] and [Plan.WideShifted] use ordinary
// pivots, for a matrix that may be indefinite. Package linsolve chooses the kind of number.
//
// The structures of the latest few graphs are kept, so [Analyse] is quick along a family of chains.
// [Factor.SolveBlock] solves for several vectors in one pass over the factor.
//
// This is the multifrontal method (Duff and Reid). Vectors are indexed by state outside the package,
// and inside it by position in the order of elimination. The sizes that decide how work is blocked and
// shared out are empirical, and none depends on the number of processors.
package elim
