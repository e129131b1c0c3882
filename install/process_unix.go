//go:build unix

package install

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replaceProgram puts a new file at path in one step. Processes that run the
// old file keep it.
func replaceProgram(path string, program []byte) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o755))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := file.Write(program); err != nil {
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
