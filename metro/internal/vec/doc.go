// Package vec holds the vector kernels of the solvers. A basis is a slice of vectors of one length.
//
// On amd64 they run in AVX2 assembly, if the processor has AVX2 and FMA, and the product of
// matrices uses AVX-512 if it has that too.
// Elsewhere, and under the build tag purego, they run in Go. The operations on whole bases use
// every processor, and round alike on any number of them.
package vec
