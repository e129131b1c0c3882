//go:build unix

package jupyter

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// errRefused is the error of dialling a socket on which nobody listens.
const errRefused = unix.ECONNREFUSED

// watchProcess returns a test of whether the process pid has ended.
func watchProcess(pid int) (ended func() bool) {
	// A dead parent takes signals until it is reaped, but loses its children at once.
	if os.Getppid() == pid {
		return func() bool { return os.Getppid() != pid }
	}
	return func() bool { return errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
}
