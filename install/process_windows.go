package install

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"metrolab/notebooks/atomicfile"
)

const retiredSuffix = ".old"

// replace puts a new file at path, in one step unless it is a program. Windows
// will not replace or delete a running program but will rename it, so the old
// file is moved aside, and deleted by the first call that finds it idle.
func replace(path string, content []byte, perm fs.FileMode) error {
	if perm&0o100 == 0 {
		return atomicfile.Install(path, content, perm)
	}
	fresh := path + "." + uuid.NewString()
	defer os.Remove(fresh)
	if err := os.WriteFile(fresh, content, perm); err != nil {
		return err
	}
	retired := fresh + retiredSuffix
	if err := os.Rename(path, retired); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		_ = os.Rename(retired, path)
		return err
	}
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), retiredSuffix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// handOver runs cmd on this console until it ends. Ctrl-C reaches every process
// of the console, and it is for cmd to decide what it means.
func handOver(cmd *exec.Cmd) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
