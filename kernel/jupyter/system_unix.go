//go:build unix

package jupyter

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// errRefused is the error of dialling a socket on which nobody listens.
const errRefused = unix.ECONNREFUSED

// watchProcess returns a test of whether the process pid has ended. If there is no such
// process, the number came from elsewhere, such as outside a container, and the parent
// is watched in its place.
func watchProcess(pid int) (ended func() bool) {
	absent := func() bool { return errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
	// A dead parent takes signals until it is reaped, but loses its children at once.
	if parent := os.Getppid(); parent == pid || absent() {
		return func() bool { return os.Getppid() != parent }
	}
	return absent
}
