//go:build unix

package install

import (
	"io/fs"
	"os/exec"
	"syscall"

	"metrolab/notebooks/atomicfile"
)

// replace puts a new file at path in one step, whatever the umask. Processes that
// run the old file keep it.
func replace(path string, content []byte, perm fs.FileMode) error {
	return atomicfile.Install(path, content, perm)
}

// handOver replaces this process by cmd, which so receives every signal and
// decides the exit status.
func handOver(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
