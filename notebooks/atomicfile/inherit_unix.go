//go:build linux || darwin

package atomicfile

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// inherit gives the draft the owner and the permissions of the old file, and reports whether it
// can then take that file's place.
func inherit(draft *os.File, d destination) bool {
	old := d.old.Sys().(*syscall.Stat_t)
	// With an access list, the group's bits are its mask: alone they would open the file to the group.
	listSize, _ := unix.Getxattr(d.path, "system.posix_acl_access", nil)
	return old.Nlink <= 1 && listSize <= 0 && draft.Chown(int(old.Uid), int(old.Gid)) == nil && draft.Chmod(d.old.Mode().Perm()) == nil
}
