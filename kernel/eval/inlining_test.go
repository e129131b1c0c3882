package eval_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// These are the notebooks like those of testdata/inlining.txt that cannot run in every build or on every path.

// spinScript leaves a goroutine in LOOP, which STOP ends. The sleep only lets the loop become hot.
const spinScript = `
-- cell --
import "time"
type Flags struct{ stop bool }
stop, level, flags, list := false, 0.0, &Flags{}, []int{0}
running := func() bool { return true }
func stopped() bool { return stop }
started, ended := make(chan bool), make(chan bool)
go func() {
	local := flags
	_ = local
	started <- true
	LOOP
	ended <- true
}()
<-started
time.Sleep(20 * time.Millisecond)
-- cell --
STOP
<-ended
-- shows --
true
`

// Go would let these loops run for ever, since they race. In a notebook they are how one stops
// a goroutine, so no load may stay hoisted for good.
func TestALaterCellEndsAGoroutinesLoop(t *testing.T) {
	if detectsRaces() {
		t.Skip("the cells race on purpose")
	}
	for _, c := range [][2]string{
		{"for !stop {}", "stop = true"},
		{"for !stopped() {}", "stop = true"},
		{"for !local.stop {}", "flags.stop = true"},
		{"for list[0] == 0 {}", "list[0] = 1"},
		{"for x := 0.0; level < 1; x += math.Sqrt(level) {}", "level = 2"},
		{"for s := 0; !stop; { for i := range 100 { s += i } }", "stop = true"},
		{"for running() {}", "running = func() bool { return false }"},
	} {
		script := txtar.Parse([]byte(strings.NewReplacer("LOOP", c[0], "STOP", c[1]).Replace(spinScript)))
		onBothPaths(t, c[0], func(t *testing.T, n *notebook) { runScript(t, n, script.Files) })
	}
}

const depthScript = `
-- cell --
func first(n int) int { return second(n) }
func second(n int) int { return third(n) }
func third(n int) int {
	if n == 0 { return 0 }
	return 1 + first(n-1)
}
first(33_300)
-- shows --
33300
-- cell --
first(33_400)
-- error --
stack overflow
more calls
cell 1, line 1, in first
cell 1, line 2, in second
cell 1, line 5, in third
-- cell --
total := 0
for range 3000 { total += first(2) }
total
-- shows --
6000
`

func TestSmallFunctionsCountTowardTheDepthLimit(t *testing.T) {
	onBothPaths(t, "three calls a level", func(t *testing.T, n *notebook) {
		if strings.HasSuffix(t.Name(), "/yaegi") {
			t.Skip("yaegi inlines nothing, and would take 700 MB of stack")
		}
		runScript(t, n, txtar.Parse([]byte(depthScript)).Files)
	})
}

func TestAGotoAroundALoopDoesNotCompileItAgain(t *testing.T) {
	const passes = 2000
	n := newNotebook(t)
	allocations := testing.AllocsPerRun(1, func() {
		err := n.run(t.Context(), "n, sum := 0, 0\nagain: n++\nfor i := range 3 { sum += i }\nif n < 2000 { goto again }\nsum")
		if got := n.shown.take(); err != nil || got != "6000\n" {
			t.Errorf("the cell shows %q, with the error %v", got, err)
		}
	})
	if allocations > 20*passes { // A compilation takes about a thousand.
		t.Errorf("each pass allocates %.0f times", allocations/passes)
	}
}
