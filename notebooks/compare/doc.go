// Package compare tells whether a fresh run of a notebook reproduces the outputs
// that are stored in it.
//
// Processors round differently, since some fuse a multiplication with an
// addition and some sum in wider vectors. So numbers and pictures are compared
// with a tolerance that admits those differences and little else. Progress bars,
// durations, widget ids, execution counts and the width of blank space are no
// results, and are ignored.
package compare
