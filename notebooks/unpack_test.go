package notebooks

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"metrolab/notebooks/ipynb"
)

// A folder is a user's folder of tutorials.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	return folder{t, filepath.Join(t.TempDir(), "mes cahiers", "été")}
}

// unpack unpacks a release whose two tutorials both hold the text version.
func (f folder) unpack(version string, a, b Outcome) {
	f.Helper()
	file := &fstest.MapFile{Data: []byte(version)}
	got, err := Unpack(fstest.MapFS{"b.ipynb": file, "a.ipynb": file, "other.txt": file}, f.dir)
	if want := []Unpacked{{"a.ipynb", a}, {"b.ipynb", b}}; err != nil || !slices.Equal(got, want) {
		f.Fatalf("unpacking %s: got %v, %v; want %v", version, got, err, want)
	}
}

func (f folder) write(name, text string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f folder) remove(name string) {
	f.Helper()
	if err := os.Remove(filepath.Join(f.dir, name)); err != nil {
		f.Fatal(err)
	}
}

func (f folder) expect(name, text string) {
	f.Helper()
	if got, err := os.ReadFile(filepath.Join(f.dir, name)); err != nil || string(got) != text {
		f.Errorf("%s holds %q (%v), want %q", name, got, err, text)
	}
}

func TestUpgradeKeepsEdits(t *testing.T) {
	f := newFolder(t)
	f.unpack("v1", Written, Written)
	f.write("a.ipynb", "mine")
	f.unpack("v1", Current, Current)
	f.unpack("v2", Withheld, Written)
	f.unpack("v3", Withheld, Written)
	f.expect("a.ipynb", "mine")
	f.expect("b.ipynb", "v3")

	f.remove("a.ipynb")
	f.unpack("v3", Written, Current)
	f.expect("a.ipynb", "v3")
}

func TestDamagedRecordKeepsFiles(t *testing.T) {
	for _, record := range []string{"", "null", "{", `{"a.ipynb": 1}`} {
		f := newFolder(t)
		f.unpack("v1", Written, Written)
		f.write(recordName, record)
		f.write("b.ipynb", "v2")
		f.unpack("v2", Withheld, Current)
		f.expect("a.ipynb", "v1")
	}
}

func TestLinkIsKept(t *testing.T) {
	f := newFolder(t)
	f.unpack("v1", Written, Written)
	f.remove("a.ipynb")
	if err := os.Symlink("elsewhere", filepath.Join(f.dir, "a.ipynb")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	f.unpack("v2", Withheld, Written)
	if target, err := os.Readlink(filepath.Join(f.dir, "a.ipynb")); target != "elsewhere" {
		t.Errorf("the link now leads to %q (%v)", target, err)
	}
}

func TestTutorialsAreStoredWithTheirOutputs(t *testing.T) {
	names, err := fs.Glob(Tutorials, "*.ipynb")
	if err != nil || len(names) == 0 {
		t.Fatalf("the tutorials are %q (%v)", names, err)
	}
	for _, name := range names {
		data, err := Tutorials.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		nb, err := ipynb.Parse(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if spec := nb.Kernelspec(); spec.Name != "metrolab" {
			t.Errorf("%s asks for the kernel %q", name, spec.Name)
		}
		for i, cell := range nb.Cells {
			if cell.Type == ipynb.Code && cell.Source != "" && cell.ExecutionCount == 0 {
				t.Errorf("%s: cell %d has not been run: use \"metrolab run %[1]s -o %[1]s\"", name, i+1)
			}
		}
	}
}

func TestReadOnlyTutorialIsKept(t *testing.T) {
	f := newFolder(t)
	f.unpack("v1", Written, Written)
	if err := os.Chmod(filepath.Join(f.dir, "a.ipynb"), 0o444); err != nil {
		t.Fatal(err)
	}
	f.unpack("v2", Withheld, Written)
	f.expect("a.ipynb", "v1")
}
