// Package mixing follows a [markov.Chain] towards π: its law at a time, its distances from π against
// time, and its mixing time.
//
// In continuous time the kernel is exp(-t(I - M)), and in discrete time M^t. A start is a law on the
// nodes, and a nil start means the worst one: each distance is then the greatest over all the nodes.
// That needs a dense kernel, so the caller limits the size of the chain, and turns to [ModalTime]
// beyond it. Package flow propagates the laws. Distances have the absolute error [flow.Resolution].
//
// Except to evolve a law, the chain must be irreducible, with two nodes or more.
package mixing
