package eval_test

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/lower"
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

// A function that keeps thousands of pointers at once has a frame of 4 MB. Go ends
// the process when one stack passes its limit, which is lowered here to spare memory.
func TestRecursionWithHugeFramesMovesToNewStacks(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(150 << 20))
	n := newNotebook(t)
	n.Policy = lower.AtOnce
	var before, after strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&before, "p%d := table[%[1]d]\n", i)
		fmt.Fprintf(&after, " + *p%d", i)
	}
	code := "var table [2100]*int\nfor i := range table { table[i] = new(1) }\n" +
		"func down(n int) int {\nif n == 0 { return 0 }\n" + before.String() + "return down(n-1)" + after.String() + "\n}\ndown(36)"
	if err := n.run(t.Context(), code); err != nil || n.shown.take() != "75600\n" {
		t.Errorf("the recursion fails: %v", err)
	}
}
