//go:build !linux && !darwin

package atomicfile

import "os"

// inherit gives the draft the permissions of the old file, and reports whether it can then take
// that file's place.
func inherit(draft *os.File, d destination) bool { return draft.Chmod(d.old.Mode().Perm()) == nil }
