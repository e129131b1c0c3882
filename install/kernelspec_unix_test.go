//go:build unix

package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOtherUsersCanStartASharedKernel(t *testing.T) {
	executable, prefix := filepath.Join(t.TempDir(), "program"), filepath.Join(t.TempDir(), "hub")
	if err := os.WriteFile(executable, []byte("program"), 0o700); err != nil {
		t.Fatal(err)
	}
	defer syscall.Umask(syscall.Umask(0o077))
	if err := RegisterForAll(filepath.Join(prefix, "share", "jupyter"), executable); err != nil {
		t.Fatal(err)
	}
	if err := RegisterExtensionForAll(filepath.Join(prefix, "share", "jupyter"), "1.0.0"); err != nil {
		t.Fatal(err)
	}
	err := filepath.Walk(prefix, func(path string, info fs.FileInfo, err error) error {
		want := fs.FileMode(0o755)
		switch filepath.Ext(path) {
		case ".json", ".js":
			want = 0o644
		case lockFile:
			want = 0o600 // Only the owner has a use for it.
		}
		if err == nil && info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v, want %v", path, info.Mode().Perm(), want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
