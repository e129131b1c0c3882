package eval_test

import (
	"io"
	"runtime"
	"testing"

	"metrolab/kernel/eval"
	"metrolab/kernel/symbols"
)

// A stackGauge is a console that measures the stacks when a cell prints.
type stackGauge struct {
	*notebook
	bytes int64
}

func (g *stackGauge) Stdout() io.Writer { return g }

func (g *stackGauge) Write(p []byte) (int, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	g.bytes = int64(stats.StackInuse)
	return len(p), nil
}

// A call through yaegi takes 7 kB, so a recursion without end would take 700 MB.
func TestDeepRecursionTakesLittleStack(t *testing.T) {
	if detectsRaces() {
		t.Skip("the race detector enlarges the frames")
	}
	const depth = 16_000
	g := &stackGauge{notebook: newNotebook(t)}
	g.Session = eval.NewSession(symbols.Catalog(), g)
	measure := func(code string) int64 {
		runtime.GC()
		if err := g.run(t.Context(), code); err != nil {
			t.Fatal(err)
		}
		return g.bytes
	}
	shallow := measure("var down func(int)\ndown = func(n int) { if n > 0 { down(n-1) } else { fmt.Print(n) } }\ndown(0)")
	if each := (measure("down(16_000)") - shallow) / depth; each > 3<<10 {
		t.Errorf("each call took %d bytes of stack", each)
	}
}
