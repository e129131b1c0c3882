// Package vec holds the vector kernels of the solvers.
//
// On amd64 they run in AVX-512 or AVX2 assembly, whichever is the best that the processor has.
// Elsewhere, and under the build tag purego, they run in Go. The operations on whole bases use
// every processor, and round alike on any number of them.
package vec
