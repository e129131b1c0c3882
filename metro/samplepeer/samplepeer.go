// Package samplepeer times a Metropolis chain beside Numba and CPython. It is for benchmarks only.
//
// The walk is on E(x, y) = (x² - 1)² + y²/2 + cos 3xy at kT = 1, with Gaussian steps of size 0.8 and
// every draw kept. The Ising lattice is 512 x 512 at J/kT = 0.44. The peers run on one thread, in the
// Python that METROLAB_PYTHON names, or else in python3, which needs numpy and numba.
package samplepeer

import (
	_ "embed" // for the script
	"math"
	"testing"
	"time"

	"metrolab/metro/gappeer"
)

//go:embed sample.py
var script string

// A Peer is one of the Python programs.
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
	var peers map[Peer]float64
	if err := gappeer.Python(b.Context(), script, "numpy and numba", nil, &peers); err != nil {
		b.Log(err)
		return
	}
	b.ReportMetric(peers[p], string(p)+"-ns")
	b.ReportMetric(best/peers[p], "ratio")
}
