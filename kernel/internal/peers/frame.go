package peers

import (
	_ "embed" // for the script
	"strconv"
	"testing"
)

//go:embed frame.py
var frameScript string

// CompareFrames reports the seconds that SciPy takes for six eigenfunctions on n by n cells, those that matplotlib
// takes to redraw one beside a level diagram as a PNG of so many pixels, and as "ratio" ours over their sum.
// It skips the benchmark if the peers cannot run.
func CompareFrames(b *testing.B, seconds float64, n, width, height int) {
	b.Helper()
	allowImports(b)
	var peer struct{ Solving, Drawing float64 }
	args := []string{strconv.Itoa(n), strconv.Itoa(width), strconv.Itoa(height)}
	if err := runPython(b.Context(), frameScript, "numpy, scipy, scikit-sparse, pyamg and matplotlib", args, &peer); err != nil {
		b.Skip(err)
	}
	b.ReportMetric(peer.Solving, "scipy-s")
	b.ReportMetric(peer.Drawing, "matplotlib-s")
	b.ReportMetric(seconds/(peer.Solving+peer.Drawing), "ratio")
}
