//go:build unix

package eval_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"metrolab/kernel/eval"
)

func (n *notebook) mustRun(t *testing.T, code string) string {
	t.Helper()
	if err := n.run(t.Context(), code); err != nil {
		t.Fatalf("%s\ngives %v", code, err)
	}
	return n.stdout.take()
}

func TestACellWaitsForAnAbandonedCall(t *testing.T) {
	// Writing more than a named pipe holds cannot be stopped. It has begun when the
	// test can open the pipe, and ends when the test closes it.
	for name, call := range map[string]string{
		"in the cell":    `os.WriteFile("pipe", make([]byte, 1<<22), 0)`,
		"in a goroutine": `go os.WriteFile("pipe", make([]byte, 1<<22), 0); select {}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := syscall.Mkfifo("pipe", 0o600); err != nil {
				t.Fatal(err)
			}
			n := newNotebook(t)
			ctx, interrupt := context.WithCancel(t.Context())
			opened := make(chan *os.File, 1)
			go func() { pipe, _ := os.Open("pipe"); opened <- pipe; interrupt() }()
			if err := n.run(ctx, "import \"os\"\nkept := 42\n"+call); err == nil {
				t.Fatal("the cell was not interrupted")
			}
			pipe := <-opened

			ctx, interrupt = context.WithCancel(t.Context())
			go func() { n.stderr.await(t.Context(), "Waiting for os.WriteFile"); interrupt() }()
			if err := n.run(ctx, "kept = 0"); err == nil || !strings.Contains(err.Error(), "has not run") {
				t.Fatalf("a cell that is interrupted while it waits gives %v", err)
			}
			if err := n.run(eval.WithoutWaiting(t.Context()), "fmt.Print(kept)"); err != nil || n.stdout.take() != "42" {
				t.Fatalf("a cell that does not wait gives %v", err)
			}
			go func() { n.stderr.await(t.Context(), "Waiting for os.WriteFile"); _ = pipe.Close() }()
			if got := n.mustRun(t, "fmt.Print(kept)"); got != "42" {
				t.Errorf("the cell printed %q", got)
			}
		})
	}
}

func TestAnInterruptedCallRunAgainIsRight(t *testing.T) {
	if testing.Short() {
		t.Skip("each call takes seconds")
	}
	for name, c := range map[string]struct{ setup, call, check string }{
		"product": {
			"const n = 1500\nA, C := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)\nfor i := range A.RawMatrix().Data { A.RawMatrix().Data[i] = 1 }",
			"C.Mul(A, A)", "fmt.Print(mat.Min(C) == n && mat.Max(C) == n)",
		},
		"sort": {
			"import (\"sort\"; \"gonum.org/v1/gonum/floats\")\nx, r := make([]float64, 1e7), rand.New(rand.NewPCG(1, 2))\n" +
				"for i := range x { x[i] = float64(r.IntN(1e8)) }\nsum := floats.Sum(x)",
			"sort.Float64s(x)", "fmt.Print(floats.Sum(x) == sum && sort.Float64sAreSorted(x))",
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t)
			n.mustRun(t, c.setup)
			_ = n.interruptOnSignal(t.Context(), signal+c.call) // A fast machine may finish first.
			if got := n.mustRun(t, c.call+"\n"+c.check); got != "true" {
				t.Errorf("%s prints %s", c.check, got)
			}
		})
	}
}

// The next cell would wait for ever if these did.
func TestAnInterruptEndsAWaitInCompiledCode(t *testing.T) {
	n := newNotebook(t)
	n.mustRun(t, `import ("bufio"; "io"; "os"; "os/exec")`)
	for _, wait := range []string{
		`exec.Command("sleep", "1000").Run()`,
		`exec.Command("sleep", "1000").Output()`,
		`r, _ := io.Pipe(); io.ReadAll(r)`,
		`_, w := io.Pipe(); fmt.Fprintln(w, 1)`,
		`_, w := io.Pipe(); w.Write([]byte{1})`,
		`r, w, _ := os.Pipe(); bufio.NewScanner(r).Scan()`,
		`r.Read(make([]byte, 1))`,
	} {
		if err := n.interruptWhenBlocked(t.Context(), "fmt.Println(\"go\")\n"+wait); err == nil || !strings.Contains(err.Error(), "interrupted\n") {
			t.Fatalf("%s gives %v", wait, err)
		}
	}
	if got := n.mustRun(t, `fmt.Fprintln(w, "still open"); var s string; fmt.Fscan(r, &s); fmt.Print(s)`); got != "still" {
		t.Errorf("the pipe gives %q", got)
	}
	const failing = `out, err := exec.Command("sh", "-c", "echo a; echo b >&2; exit 3").Output()
		both, _ := exec.Command("sh", "-c", "echo a; echo b >&2").CombinedOutput()
		fmt.Printf("%q %q %v %q", out, err.(*exec.ExitError).Stderr, err, both)`
	if got, want := n.mustRun(t, failing), `"a\n" "b\n" exit status 3 "a\nb\n"`; got != want {
		t.Errorf("commands give %s, want %s", got, want)
	}
}

func TestAnInterruptEndsTheChildrenOfAProgram(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the children of a process are found in /proc")
	}
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	n := newNotebook(t)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() { _, _ = os.ReadFile("pipe"); interrupt() }()
	err := n.run(ctx, `import "os/exec"; exec.Command("sh", "-c", "(: >pipe; exec sleep 30); echo done").Output()`)
	if err == nil || !strings.Contains(err.Error(), "interrupted\n") {
		t.Errorf("the cell gives %v", err)
	}
}

func TestAStalledServerHoldsUpNoLaterCell(t *testing.T) {
	stalled := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = io.WriteString(w, "[1,")
			w.(http.Flusher).Flush()
		}
		<-stalled
	}))
	defer server.Close()
	defer close(stalled)
	n := newNotebook(t)
	n.mustRun(t, `import ("bufio"; "encoding/json"; "io"; "net/http"); address := "`+server.URL+`"`)
	for _, wait := range []string{
		`io.ReadAll(r.Body)`,
		`for { r.Body.Read(make([]byte, 9)) }`,
		`bufio.NewScanner(r.Body).Scan()`,
		`json.NewDecoder(r.Body).Decode(new([]int))`,
		`http.Post(address, "text/plain", nil)`,
	} {
		n.mustRun(t, `r, _ := http.Get(address)`)
		if err := n.interruptWhenBlocked(t.Context(), "fmt.Println(\"go\")\n"+wait); err == nil || strings.Contains(err.Error(), "cannot be stopped") {
			t.Fatalf("%s gives %v", wait, err)
		}
	}
}

func TestSavesOfCells(t *testing.T) {
	t.Chdir(t.TempDir())
	n := newNotebook(t)
	n.mustRun(t, "import (\"context\"; \"os\")\nrun, _ := metro.Collect(context.Background(), []string{\"x\"}, [][]float64{{1, 2, 3, 4}})\nf, p := fig.Line(nil, []float64{1, 2}), plot.New()")
	for name, save := range map[string]string{"a.csv": "run.SaveCSV(name)", "a.svg": "f.Save(name)", "b.svg": "p.Save(99, 99, name)"} {
		n.mustRun(t, "name := \"link-"+name+"\"\nos.WriteFile(name[5:], []byte(\"old\"), 0o666)\nos.Symlink(name[5:], name)")
		// A deferred call begins after the interrupt, however fast the machine is.
		if err := n.interruptWhenBlocked(t.Context(), "func() { defer func() { _ = "+save+" }(); fmt.Println(\"go\"); select {} }()"); err == nil {
			t.Fatal("the cell was not interrupted")
		}
		if got := n.mustRun(t, "text, _ := os.ReadFile(name)\nfmt.Print(string(text))"); got != "old" {
			t.Errorf("an interrupted %s leaves %.20q", save, got)
		}
		n.mustRun(t, save)
		if text, _ := os.ReadFile(name); len(text) <= len("old") {
			t.Errorf("%s leaves %q in the target of the link", save, text)
		}
	}
}
