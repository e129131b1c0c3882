// Package atomicfile replaces a file in one step, so that a failure, an interrupt or
// a full disk leaves the old content or the new, and never a part.
//
// The content goes to a temporary file beside the destination, which is then renamed.
// Everything that metrolab saves goes through here, so every folder may import it.
package atomicfile
