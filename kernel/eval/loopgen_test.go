package eval_test

import (
	_ "embed" // for the prelude
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Int("first", 0, "the first seed of TestRandomLoops")
	keep      = flag.String("keep", "", "a folder in which TestRandomLoops leaves its programs")
)

// loopPrelude declares what all the programs share.
//
//go:embed testdata/loopgen_prelude.go.txt
var loopPrelude string

// loopBatch is the number of programs in one go run, whose fixed cost is that of about ten.
const loopBatch = 50

// loopProgram returns the declarations of one program, which the function seedN runs. It depends on
// nothing but its seed, so -first N -seeds 1 runs it alone.
func loopProgram(seed int) string {
	g := &loopGen{Rand: rand.New(rand.NewPCG(uint64(seed), 2)), forms: map[string][]string{}, parts: map[string][]term{}}
	g.recklessness = []float64{0, 0.05, 0.2, 0.5}[g.IntN(4)]
	begin := g.expand("begin(°, «1¦1¦1¦3¦1e-9¦0.01¦40¦500¦1e9», «0¦0¦0.02¦0.3», «true¦false¦false¦false»)", "")
	write := g.generalProgram
	if seed%3 == 0 {
		write = g.laneProgram
	}
	calls := write()
	g.declare("func seed°() {\n%s\n%s}", begin, calls)
	return strings.ReplaceAll(g.declarations.String(), "°", strconv.Itoa(seed))
}

// compareRandomLoops runs as many programs as -seeds asks for, or else the given number.
func compareRandomLoops(t *testing.T, count int) {
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "seeds" {
			count = *seeds
		}
	})
	for first, end := *firstSeed, *firstSeed+count; first < end; first += loopBatch {
		program, calls, last := loopPrelude, "", min(first+loopBatch, end)-1
		for seed := first; seed <= last; seed++ {
			program, calls = program+"\n"+loopProgram(seed), calls+fmt.Sprintf("seed%d()\n", seed)
		}
		program += "\nfunc main() {\n" + calls + "}\n"
		name := fmt.Sprintf("seeds%d-%d", first, last)
		if *keep != "" {
			if err := os.WriteFile(filepath.Join(*keep, name+".go"), []byte(program), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		compareWithGo(t, name, program)
	}
}

// TestRandomLoops aims at the optimisations of machine code. Each line of output begins with its seed.
func TestRandomLoops(t *testing.T) { compareRandomLoops(t, 2*loopBatch) }
