//go:build unix

package install

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replace puts a new file at path in one step, whatever the umask. Processes that
// run the old file keep it.
func replace(path string, content []byte, perm fs.FileMode) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(perm))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// handOver replaces this process by cmd, which so receives every signal and
// decides the exit status.
func handOver(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
