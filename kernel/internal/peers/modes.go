package peers

import (
	_ "embed" // for the script
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"
)

//go:embed modes.py
var modesScript string

// Modes asks for the K lowest eigenfunctions, beside the constant one, of the energy
// (x² - 1)² + 2(y - x/2)² at kT = 0.2, on N² cells of [-1.6, 1.6]².
type Modes struct{ N, K int }

// String names the problem, as in 128x128/6.
func (m Modes) String() string { return fmt.Sprintf("%dx%[1]d/%d", m.N, m.K) }

// Compare benchmarks highest, which goes from the energy to the eigenfunctions and returns the last
// eigenvalue. Before each call it calls prepare, which is not timed. It reports the least seconds, the peer's
// least of three runs, and their ratio. It fails if the peer finds another eigenvalue, and is skipped if
// the peer cannot run.
func (m Modes) Compare(b *testing.B, prepare func(), highest func() float64) {
	b.Helper()
	var ours float64
	seconds := math.Inf(1)
	for b.Loop() {
		prepare()
		start := time.Now()
		ours = highest()
		seconds = min(seconds, time.Since(start).Seconds())
	}
	allowImports(b)
	var peer struct{ Seconds, Highest float64 }
	if err := runPython(b.Context(), modesScript, "numpy, scipy, scikit-sparse and pyamg", []string{strconv.Itoa(m.N), strconv.Itoa(m.K)}, &peer); err != nil {
		b.Skip(err)
	}
	if !(math.Abs(peer.Highest/ours-1) < 1e-9) {
		b.Fatalf("eigenvalue %d is %v, but SciPy finds %v", m.K, ours, peer.Highest)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "metro-s")
	b.ReportMetric(peer.Seconds, "scipy-s")
	b.ReportMetric(seconds/peer.Seconds, "ratio")
}
