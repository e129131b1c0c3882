// Package ising simulates and solves the Ising model on a ring and on a square lattice.
//
// # Conventions
//
// Spins are ±1, both lattices are periodic, and the energy is
//
//	E = -J Σ sᵢsⱼ - H Σ sᵢ,
//
// the first sum being over the bonds: n on a ring of n spins, and 2L² on an L x L lattice. A side of
// 2 therefore joins its two spins twice. Results are per spin, in the model's [Units].
//
// [Ising] and [IsingScan] simulate, [IsingExact] solves, and [IsingChain] gives a small model's
// Markov chain. The names carry the package's because a notebook calls them as lab.Ising and so on.
package ising
