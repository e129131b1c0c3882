//go:build linux || darwin

package atomicfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// folderWithFile enters a new folder whose file "old" holds "before".
func folderWithFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("before"), 0o640))
}

// holds checks a file's content, and that no draft is left.
func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
	if drafts, _ := fs.Glob(os.DirFS("."), ".metrolab-*"); drafts != nil {
		t.Errorf("drafts are left: %v", drafts)
	}
}

func TestWritesThroughLinks(t *testing.T) {
	for path, target := range map[string]string{
		"link": "old", "chain": "old", "hard": "old", "dangling": "a/new", "deep/up": "a/new", "deep/../fresh": "a/fresh",
	} {
		t.Run(path, func(t *testing.T) {
			folderWithFile(t)
			must(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "deep"), os.Symlink("../new", "a/b/up"),
				os.Symlink("old", "link"), os.Symlink("link", "chain"), os.Symlink("a/new", "dangling"))
			if path == "hard" {
				must(t, os.Link("old", "hard"))
			}
			must(t, Check(path), Write(path, []byte("new")))
			holds(t, path, "new")
			holds(t, target, "new")
		})
	}
}

func TestKeepsPermissionsAndOwner(t *testing.T) {
	folderWithFile(t)
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
	}
	must(t, os.Chown("old", owner, -1), Write("old", []byte("after")))
	info, err := os.Stat("old")
	must(t, err)
	if uid := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != 0o640 || uid != owner {
		t.Errorf("the file has the mode %v and the owner %d", info.Mode(), uid)
	}
	holds(t, "old", "after")
}

func TestWritesIntoAPipe(t *testing.T) {
	folderWithFile(t)
	must(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	go func() { written <- Write("pipe", []byte("through")) }()
	holds(t, "pipe", "through")
	must(t, <-written)
}

func TestRefusals(t *testing.T) {
	folderWithFile(t)
	must(t, os.Chmod("old", 0o444), os.Symlink("loop", "loop"), os.Symlink("gone/file", "astray"))
	for path, want := range map[string]string{
		"old": "read-only", "missing/file": `create the folder "missing"`, "astray": `create the folder "gone"`,
		".": "is a folder", "": "name a file", "loop": "symbolic links", "old/file": "not a directory",
	} {
		for _, err := range []error{Check(path), Write(path, nil)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("saving %q gives %v, want %q", path, err, want)
			}
		}
	}
	if !errors.Is(Check("old"), fs.ErrPermission) || !errors.Is(Check("missing/file"), fs.ErrNotExist) {
		t.Error("the errors do not match those of io/fs")
	}
	holds(t, "old", "before")
}

func TestAnUnfinishedWriteReplacesNothing(t *testing.T) {
	defer WatchInterrupts(context.Background)
	for name, end := range map[string]func(interrupt func()) error{
		"failure":   func(func()) error { return io.ErrShortWrite },
		"interrupt": func(interrupt func()) error { interrupt(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			folderWithFile(t)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			WatchInterrupts(func() context.Context { return ctx })
			err := Stream("old", func(w io.Writer) error { return errors.Join(writing(make([]byte, 1<<20))(w), end(interrupt)) })
			if err == nil {
				t.Error("no error")
			}
			holds(t, "old", "before")
		})
	}
}
