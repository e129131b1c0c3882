package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"metrolab/notebooks/web"
)

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// wantOneScript checks that the extension is sound, with no script but the one that it loads.
func wantOneScript(t *testing.T, dataDir string, current bool) {
	t.Helper()
	if got := readCopy(dataDir); got.Damage != nil || got.Current != current {
		t.Errorf("got %+v, want a sound copy with Current = %v", got, current)
	}
	if scripts, err := os.ReadDir(filepath.Join(ExtensionDir(dataDir), scriptDir)); len(scripts) != 1 {
		t.Errorf("the scripts are %v (%v), want one", scripts, err)
	}
}

func TestUpgradeReplacesTheScript(t *testing.T) {
	dataDir := filepath.Join(t.TempDir(), "données [1]")
	if err := writeExtension(ExtensionDir(dataDir), "old", "0.0.1"); err != nil {
		t.Fatal(err)
	}
	wantOneScript(t, dataDir, false)
	if err := RegisterExtension(dataDir, "1.0.0"); err != nil {
		t.Fatal(err)
	}
	wantOneScript(t, dataDir, true)
}

func TestBuildsRegisterAtOnce(t *testing.T) {
	dataDir := t.TempDir()
	for range 5 {
		var group sync.WaitGroup
		for build := range 6 {
			group.Go(func() {
				if err := writeExtension(ExtensionDir(dataDir), fmt.Sprint("script ", build/2), "1.0.0"); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		wantOneScript(t, dataDir, false)
	}
}

func TestExtensionIsWrittenWithoutALock(t *testing.T) {
	dataDir := t.TempDir()
	put(t, filepath.Join(ExtensionDir(dataDir), lockFile, "in the way"), "")
	if err := RegisterExtension(dataDir, "1.0.0"); err != nil {
		t.Fatal(err)
	}
	wantOneScript(t, dataDir, true)
}

func TestDamageIsFoundAndMended(t *testing.T) {
	dataDir := t.TempDir()
	for _, damage := range []struct{ file, content string }{
		{manifestFile, "{"},
		{manifestFile, "{}"},
		{scriptPath(web.Extension), web.Extension[:100]},
	} {
		put(t, filepath.Join(ExtensionDir(dataDir), damage.file), damage.content)
		if got := readCopy(dataDir); got.Damage == nil || got.Current {
			t.Errorf("with %+v: got %+v", damage, got)
		}
		if err := RegisterExtension(dataDir, "1.0.0"); err != nil {
			t.Fatal(err)
		}
		wantOneScript(t, dataDir, true)
	}
}

func TestAnotherExtensionOfOurNameStays(t *testing.T) {
	for file, content := range map[string]string{manifestFile: `{"name": "theirs"}`, originFile: `{"packageManager": "python"}`} {
		dataDir := t.TempDir()
		path := filepath.Join(ExtensionDir(dataDir), file)
		put(t, path, content)
		if err := RegisterExtension(dataDir, "1.0.0"); err == nil || !strings.Contains(err.Error(), "did not install") {
			t.Errorf("%s: RegisterExtension = %v", content, err)
		}
		if found, err := UnregisterExtension(dataDir); found || err != nil {
			t.Errorf("%s: UnregisterExtension = %v, %v", content, found, err)
		}
		if got, err := os.ReadFile(path); string(got) != content {
			t.Errorf("%s became %q (%v)", content, got, err)
		}
	}
}
