// Package compare tells whether a fresh run of a notebook reproduces the outputs
// that are stored in it.
//
// Processors round differently, since some fuse a multiplication with an
// addition and some sum in wider vectors. So a number may change by a tiny fraction
// of itself, and a picture by a shade in a few pixels. Nothing is excused for being
// small or for looking like a time. Only what the kernel has marked as a progress bar
// or a timing is ignored, along with widget ids and execution counts.
//
// A panel is compared by its parts: the values of its controls, its value and its notes.
package compare
