package install

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// TestMain lets a copy of the test's executable stand in for a running kernel:
// it echoes its input.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "kernel" {
		_, _ = io.Copy(os.Stdout, os.Stdin)
		return
	}
	m.Run()
}

func registered(t *testing.T, dataDir, executable string) kernelspec {
	t.Helper()
	if err := Register(dataDir, executable); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(KernelDir(dataDir), "kernel.json"))
	if err != nil {
		t.Fatal(err)
	}
	var spec kernelspec
	if err := json.Unmarshal(data, &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestUpgradeWhileKernelRuns(t *testing.T) {
	dataDir := filepath.Join(t.TempDir(), "données de Zoë")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	spec := registered(t, dataDir, self)
	lasting := spec.Argv[0]
	if filepath.Dir(lasting) != KernelDir(dataDir) || !slices.Equal(spec.Argv[1:], []string{"kernel", "{connection_file}"}) {
		t.Fatalf("argv is %q", spec.Argv)
	}
	registered(t, dataDir, lasting) // The copy may register itself.

	kernel := exec.CommandContext(t.Context(), lasting, spec.Argv[1:]...)
	in, err := kernel.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := kernel.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := kernel.Start(); err != nil {
		t.Fatal(err)
	}

	upgrade := filepath.Join(t.TempDir(), "upgrade")
	if err := os.WriteFile(upgrade, []byte("version 2"), 0o600); err != nil {
		t.Fatal(err)
	}
	registered(t, dataDir, upgrade)
	if !holds(lasting, []byte("version 2")) {
		t.Error("the lasting copy is not the upgrade, or cannot be run")
	}

	_, _ = io.WriteString(in, "alive")
	in.Close()
	if echo, _ := io.ReadAll(out); string(echo) != "alive" {
		t.Errorf("the running kernel answered %q", echo)
	}
	if err := kernel.Wait(); err != nil {
		t.Errorf("the running kernel: %v", err)
	}

	for _, want := range []bool{true, false} {
		if found, err := Unregister(dataDir); found != want || err != nil {
			t.Errorf("Unregister = %v, %v; want %v", found, err, want)
		}
	}
}
