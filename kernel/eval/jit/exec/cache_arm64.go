//go:build unix

package exec

// syncInstructions empties the instruction cache of the pages, on every core. Apple asks a program to do that
// itself, and its data cache needs no cleaning. Linux sees to both caches when a page becomes executable.
//
//go:noescape
func syncInstructions(pages []byte)
