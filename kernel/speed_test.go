package kernel

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/internal/peers"
	"metrolab/kernel/jupyter"
)

// muted discards what a cell prints and displays.
type muted struct{ jupyter.Output }

func (muted) Stdout() io.Writer              { return io.Discard }
func (muted) Stderr() io.Writer              { return io.Discard }
func (muted) Display(string, jupyter.Bundle) {}
func (muted) Update(string, jupyter.Bundle)  {}

// valueOf runs a cell and returns the text of its value.
func valueOf(tb testing.TB, l *language, code string) string {
	tb.Helper()
	value, err := l.Execute(tb.Context(), jupyter.Cell{Code: code, Count: 1}, muted{})
	if err != nil {
		tb.Fatalf("%s\n%v", code, err)
	}
	text, _ := value.Text("text/plain")
	return text
}

const peerEnergy = `energy := func(x, y float64) float64 { return (x*x-1)*(x*x-1) + 0.5*y*y + math.Cos(3*x*y) }`

// BenchmarkCells times code typed in a cell beside its Python peer.
func BenchmarkCells(b *testing.B) {
	l := newLanguage()
	valueOf(b, l, peerEnergy)
	oneThread := func(name string, peer peers.Peer, steps float64, code string) {
		b.Run(name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			peer.Compare(b, steps, func() { valueOf(b, l, code) })
		})
	}
	oneThread("Sample", peers.NumbaWalk, 1e7, `_ = lab.Sample(metro.Boltzmann(energy, 1), metro.Walk{Steps: 1e7, Chains: 1, Step: 0.8})`)
	oneThread("Loop", peers.PythonWalk, 1e6, `
		rng := rand.New(rand.NewPCG(1, 2))
		var draws [][2]float64
		x, y := 0.0, 0.0
		e := energy(x, y)
		for range 1_000_000 {
			a, b := x+0.8*rng.NormFloat64(), y+0.8*rng.NormFloat64()
			if f := energy(a, b); f <= e || rng.Float64() < math.Exp(e-f) {
				x, y, e = a, b, f
			}
			draws = append(draws, [2]float64{x, y})
		}`)
	for _, p := range peers.Problems() {
		axes := []string{"x", "y", "z"}[:p.Dim]
		code := fmt.Sprintf(`
			valley := metro.LogDensity(func(%s float64) float64 { return 2 * math.Log(math.Abs(%s-%d.0/2)+1.0/%d) })
			lab.Gap(lab.Grid(%[4]d, valley.On(0, 1)))`, strings.Join(axes, ", "), strings.Join(axes, "+"), p.Dim, p.N)
		b.Run("Gap/"+p.String(), func(b *testing.B) {
			p.Compare(b, func() float64 {
				gap, err := strconv.ParseFloat(valueOf(b, l, code), 64)
				if err != nil {
					b.Fatal(err)
				}
				return gap
			})
		})
	}
}

// TestDrawsDoNotDependOnThePath samples one energy written in several ways, with
// and without side effects, threads and machine code.
func TestDrawsDoNotDependOnThePath(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first string
	for _, setting := range []struct {
		threads int
		policy  lower.Policy
	}{{1, lower.WhenHot}, {4, lower.WhenHot}, {4, lower.Never}} {
		runtime.GOMAXPROCS(setting.threads)
		l := newLanguage()
		l.session.Policy = setting.policy
		valueOf(t, l, peerEnergy+`
			type Model struct{ scale float64 }
			func (m Model) Energy(x, y float64) float64 { return m.scale * energy(x, y) }
			calls, last := 0, []float64{0, 0}
			counting := func(x, y float64) float64 { calls++; last[0], last[1] = x, y; return energy(last[0], last[1]) }
			indirect := func(x, y float64) float64 { return counting(x, y) }`)
		for _, f := range []string{"energy", "Model{1}.Energy", "counting", "indirect"} {
			draws := valueOf(t, l, `fmt.Sprint(lab.Sample(metro.Boltzmann(`+f+`, 1), metro.Walk{Steps: 2000, Step: 0.8, Seed: 3}).Draws(3, 1)[1990:])`)
			if first == "" {
				first = draws
			}
			if draws != first {
				t.Errorf("%s with %+v gives %s, want %s", f, setting, draws, first)
			}
		}
		if calls, _ := strconv.Atoi(valueOf(t, l, "calls")); calls < 2*4*2000 {
			t.Errorf("with %+v only %d calls were counted", setting, calls)
		}
	}
}

func TestPanicInAParallelChainHasItsPlace(t *testing.T) {
	l := newLanguage()
	_, err := l.Execute(t.Context(), jupyter.Cell{Count: 1, Code: `table := []float64{0, 1, 2}
U := func(x float64) float64 { return table[int(math.Abs(x))] }
lab.Sample(metro.Boltzmann(U, 5), metro.Walk{Step: 1})`}, muted{})
	failure, ok := errors.AsType[*jupyter.Error](err)
	if !ok {
		t.Fatalf("the error is %v", err)
	}
	report := strings.Join(failure.Traceback, "\n")
	for _, want := range []string{"index out of range", "cell 1, line 2, in a function literal", "cell 1, line 3"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestWhy(t *testing.T) {
	l := newLanguage()
	valueOf(t, l, peerEnergy+`
		calls := 0
		type Spins []int
		func (s Spins) Sum() (sum int) { for _, x := range s { sum += x }; return }
		func count(x float64) float64 { calls++; return energy(x, x) }
		func greet() { fmt.Println("hello") }
		func tally(words []string) map[string]int {
			seen := map[string]int{}
			for _, w := range words {
				seen[w]++
				fmt.Println(w)
			}
			return seen
		}
		func hot(x float64) float64 { return x }
		for range 30 { func() { defer hot(1) }() }`)
	for function, want := range map[string]string{
		"energy":    "It runs in yaegi so far, and as machine code after 20 calls or where a loop calls it.\nIt has no side effects",
		"Spins.Sum": "It runs as machine code.\nIt has no side effects",
		"count":     "It may have side effects",
		"greet":     "It runs in yaegi so far",
		"hot":       "It runs as machine code.",
		"tally":     "In cell 1, line 10, a loop uses a map.\nIn cell 1, line 11, a loop allocates memory.\nIn cell 1, line 11, a loop puts a value in an interface.\nIn cell 1, line 11, a loop calls fmt.Println.",
		"math.Cos":  "compiled Go",
	} {
		if got := valueOf(t, l, "%why "+function); !strings.Contains(got, want) {
			t.Errorf("%%why %s: %q lacks %q", function, got, want)
		}
	}
}
