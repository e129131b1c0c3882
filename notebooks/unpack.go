package notebooks

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"metrolab/notebooks/atomicfile"
)

// recordName is the file that holds the checksum of each tutorial as it was
// unpacked. It is what tells an edited copy from an old one.
const recordName = ".metrolab-tutorials.json"

// An Outcome is what [Unpack] did about one tutorial.
type Outcome int

const (
	// Written means that the file was missing, or was an older version that
	// nobody had changed.
	Written Outcome = iota
	// Current means that the file comes from this version, edited or not.
	Current
	// Withheld means that the file was left alone although this version's
	// differs, because it has been edited, is read-only or was never ours.
	Withheld
)

// Unpacked reports on one tutorial.
type Unpacked struct {
	Name    string
	Outcome Outcome
}

// Unpack copies the notebooks at the root of tutorials into dir, which it makes
// if need be, and reports on each in reading order. It replaces a file only if
// that is, byte for byte, what an earlier call wrote.
func Unpack(tutorials fs.FS, dir string) ([]Unpacked, error) {
	names, err := fs.Glob(tutorials, "*.ipynb")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	before := readRecord(dir)
	record := make(map[string]string)
	maps.Copy(record, before)

	var report []Unpacked
	for _, name := range names {
		content, err := fs.ReadFile(tutorials, name)
		if err != nil {
			return nil, err
		}
		outcome, err := place(filepath.Join(dir, name), content, before[name])
		if err != nil {
			return nil, err
		}
		if outcome != Withheld {
			record[name] = checksum(content)
		}
		report = append(report, Unpacked{name, outcome})
	}
	if maps.Equal(record, before) {
		return report, nil
	}
	return report, writeRecord(dir, record)
}

// place puts content at path, unless that would lose something. The checksum of
// what was last put there is recorded, or else empty.
func place(path string, content []byte, recorded string) (Outcome, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Written, atomicfile.Write(path, content)
	case err != nil:
		return Withheld, err
	case recorded == checksum(content):
		return Current, nil
	case !info.Mode().IsRegular():
		return Withheld, nil
	}
	present, err := os.ReadFile(path)
	if err != nil {
		return Withheld, err
	}
	switch checksum(present) {
	case checksum(content):
		return Current, nil
	case recorded:
		if errors.Is(atomicfile.Check(path), fs.ErrPermission) {
			return Withheld, nil
		}
		return Written, atomicfile.Write(path, content)
	}
	return Withheld, nil
}

func checksum(content []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// readRecord treats a lost or damaged record as empty, which errs on the side
// of keeping files.
func readRecord(dir string) map[string]string {
	var record map[string]string
	data, err := os.ReadFile(filepath.Join(dir, recordName))
	if err != nil || json.Unmarshal(data, &record) != nil {
		return nil
	}
	return record
}

func writeRecord(dir string, record map[string]string) error {
	data, err := json.MarshalIndent(record, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, recordName), append(data, '\n'))
}
