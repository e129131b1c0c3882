package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A destination is the file that a path leads to.
type destination struct {
	path string      // with no symbolic link in it, unless the file is special
	old  fs.FileInfo // nil if there is no file yet
}

// isSpecial reports whether the file is a device or a pipe, which has no content to replace.
func (d destination) isSpecial() bool { return d.old != nil && !d.old.Mode().IsRegular() }

// locate follows symbolic links, and refuses what must not be replaced.
func locate(path string) (destination, error) {
	old, err := os.Stat(path)
	d := destination{path, old}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return locateNew(path)
	case err != nil:
		return d, err
	case old.IsDir():
		return d, errors.New("it is a folder: name a file")
	case d.isSpecial():
		return d, nil
	case old.Mode().Perm()&0o222 == 0:
		return d, fmt.Errorf("%w: the file is read-only; make it writable, or choose another name", fs.ErrPermission)
	}
	// Renaming asks only for the right to the folder, so ask for the right to the file.
	probe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return d, fmt.Errorf("%w: the file is read-only for you; choose another name", fs.ErrPermission)
	}
	if err == nil {
		_ = probe.Close()
	}
	d.path, err = filepath.EvalSymlinks(path)
	return d, err
}

// locateNew finds where a file would be made, which for a dangling link is its target. A loop of
// links never gets here, since it is another error than [fs.ErrNotExist].
func locateNew(path string) (destination, error) {
	// Paths are not cleaned: after a link to a folder, ".." is the parent of its target.
	given, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(given + ".")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return destination{}, fmt.Errorf("%w: create the folder %q first", fs.ErrNotExist, filepath.Clean(given))
	case err != nil:
		return destination{}, err
	case name == "":
		return destination{}, errors.New("the name is empty: name a file")
	}
	path = filepath.Join(folder, name)
	target, err := os.Readlink(path)
	if err != nil {
		return destination{path: path}, nil
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return locateNew(target)
}
