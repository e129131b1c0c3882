package peers

import (
	_ "embed" // for the script
	"math"
	"testing"
	"time"
)

//go:embed sample.py
var sampleScript string

// A Peer is a Python program that runs a Metropolis chain on one thread.
//
// The walk is on E(x, y) = (x² - 1)² + y²/2 + cos 3xy at kT = 1, with Gaussian steps of size 0.8 and
// every draw kept. The Ising lattice is 512 x 512 at J/kT = 0.44.
type Peer string

// The peers.
const (
	NumbaWalk  Peer = "numba_walk"
	PythonWalk Peer = "python_walk"
	NumbaIsing Peer = "numba_ising"
)

// Compare benchmarks run, which makes so many proposals, and then runs the peer. It reports the best
// nanoseconds per proposal of each, and as "ratio" ours over the peer's. If the peer cannot run, it
// logs why and reports only ours.
func (p Peer) Compare(b *testing.B, proposals float64, run func()) {
	b.Helper()
	best := math.Inf(1)
	for b.Loop() {
		start := time.Now()
		run()
		best = min(best, float64(time.Since(start).Nanoseconds())/proposals)
	}
	b.ReportMetric(best, "metro-ns")
	var times map[Peer]float64
	if err := runPython(b.Context(), sampleScript, "numpy and numba", nil, &times); err != nil {
		b.Log(err)
		return
	}
	b.ReportMetric(times[p], string(p)+"-ns")
	b.ReportMetric(best/times[p], "ratio")
}
