// Package atomicfile replaces a file in one step, so that a crash or a full disk
// leaves the old content or the new, and never a part.
package atomicfile
