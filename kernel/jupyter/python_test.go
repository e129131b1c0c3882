package jupyter

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"metrolab/kernel/internal/jupytertest"
)

// TestRealJupyter runs jupyter_kernel_test and more against the fake language,
// in a process of its own.
func TestRealJupyter(t *testing.T) {
	python := jupytertest.Python(t, "jupyter_client", "jupyter_kernel_test")
	home := socketDir(t)
	spec := filepath.Join(home, "kernels", "fake")
	must(0, os.MkdirAll(spec, 0o700))
	must(0, os.WriteFile(filepath.Join(spec, "kernel.json"), Encode(map[string]any{
		"argv":         []string{must(os.Executable()), "fake-kernel", "{connection_file}"},
		"display_name": "Fake", "language": "fake", "interrupt_mode": "message",
	}), 0o600))

	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, python, "-B", filepath.Join("testdata", "conformance.py"))
	cmd.Env = append(os.Environ(), "JUPYTER_PATH="+home, "JUPYTER_RUNTIME_DIR="+home)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	} else {
		t.Logf("%s", out)
	}
}

// TestClientWithIPyKernel checks the client against a kernel that is not ours.
func TestClientWithIPyKernel(t *testing.T) {
	python := jupytertest.Python(t, "ipykernel")
	home := t.TempDir()
	conn, path := must(NewConnection(TCP, "")), filepath.Join(home, "kernel.json")
	must(0, conn.WriteFile(path))

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	cmd := exec.CommandContext(ctx, python, "-m", "ipykernel_launcher", "-f", path)
	cmd.Env = append(os.Environ(), "IPYTHONDIR="+home)
	must(0, cmd.Start())
	defer func() {
		cancel()
		_ = cmd.Wait() // it reports the kill
	}()

	c := must(Dial(ctx, conn))
	defer c.Close()
	equal(t, c.Info().Language.Name, "python")
	var events []Event
	answer := func(_ context.Context, prompt string, _ bool) (string, error) { return prompt + "!", nil }
	must(c.Execute(ctx, Request{Code: "print(input('π'), end=''); 6 * 7", Input: answer}, func(e Event) { events = append(events, e) }))
	equal(t, describe(events), []string{"stdout π!", "execute_result 42"})
	equal(t, must(c.Execute(ctx, Request{Code: "1 / 0"}, nil)).Error.Name, "ZeroDivisionError")
	must(0, c.Shutdown(ctx))
}
