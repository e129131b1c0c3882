// Package eigen finds the ends of the spectrum of a reversible chain, to high relative accuracy.
//
// It works with the symmetric form A of I - M, whose eigenvectors are ψ = √π·φ. The null vectors
// are known, and are projected out. Every search starts from a fresh pseudo-random vector and
// finds the lowest eigenvalues that are not known yet, so no copy of a repeated one is missed.
//
// A search is a Lanczos iteration on one of these operators:
//
//   - the inverse of A on centred vectors, by subtraction-free elimination;
//   - the inverse of A + σ, likewise, for eigenvalues on a scale σ far above the gap;
//   - the inverse of A - s, with s just below a dense cluster.
//
// Where elimination is dear, as on a large grid in three dimensions, a Davidson iteration with a
// multigrid preconditioner goes first. Its answer stands only if its residual confirms it.
package eigen
