package peers

import (
	"context"
	_ "embed" // for the script
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

//go:embed gap.py
var gapScript string

// A Problem is a grid, and the peers that are worth running on it. Its chain is the valley
// log F = 2 log(|x_1 + ... + x_d - d/2| + 1/N) on N^d cells of the unit cube, and every time runs
// from the density to the gap.
type Problem struct {
	Dim, N int
	// Methods are among scipy, superlu, cholmod and amg.
	Methods []string
}

// Problems returns the two standard grids. The methods left out take many times longer than these.
func Problems() []Problem {
	return []Problem{{2, 1024, []string{"cholmod", "amg"}}, {3, 64, []string{"amg"}}}
}

// String names the grid, as in 1024x1024.
func (p Problem) String() string {
	return strings.Join(slices.Repeat([]string{strconv.Itoa(p.N)}, p.Dim), "x")
}

// A Result is one run of one peer.
type Result struct{ Seconds, Gap float64 }

// Run runs each peer once. The start of Python is not timed.
func (p Problem) Run(ctx context.Context) (results map[string]Result, err error) {
	args := append([]string{strconv.Itoa(p.Dim), strconv.Itoa(p.N)}, p.Methods...)
	err = runPython(ctx, gapScript, "numpy, scipy, scikit-sparse and pyamg", args, &results)
	return results, err
}

// Compare benchmarks gap, and then runs each peer as many times, up to three. It reports the mean
// seconds of each, and as "ratio" ours over the fastest peer's. It fails if a peer finds another
// gap, and is skipped if the peers cannot run.
func (p Problem) Compare(b *testing.B, gap func() float64) {
	b.Helper()
	var ours float64
	for b.Loop() {
		ours = gap()
	}
	seconds, runs := b.Elapsed().Seconds()/float64(b.N), min(b.N, 3)
	peers := map[string]float64{}
	for range runs {
		results, err := p.Run(b.Context())
		if err != nil {
			b.Skip(err)
		}
		for method, r := range results {
			// The peers are right to about seven digits.
			if !(math.Abs(r.Gap/ours-1) < 1e-5) {
				b.Fatalf("the gap is %v, but %s finds %v", ours, method, r.Gap)
			}
			peers[method] += r.Seconds / float64(runs)
		}
	}
	for method, s := range peers {
		b.ReportMetric(s, method+"-s")
	}
	b.ReportMetric(seconds, "metro-s")
	b.ReportMetric(seconds/slices.Min(slices.Collect(maps.Values(peers))), "ratio")
}
