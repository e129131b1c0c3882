package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"metrolab/kernel/internal/jupytertest"
)

// BenchmarkLatency reports the time to start and answer a first cell, and that
// of a one-line cell, as ratios to ipykernel's. It also reports the cost of the
// 2,000th cell over that of the 10th.
func BenchmarkLatency(b *testing.B) {
	python := jupytertest.Python(b, "jupyter_client", "ipykernel")
	program, err := build()
	if err != nil {
		b.Fatal(err)
	}
	prefix := b.TempDir()
	if out, err := exec.Command(program, "install", "--prefix", prefix).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var times map[string]struct{ Start, Line, Early, Late float64 }
	for b.Loop() {
		cmd := exec.Command(python, filepath.Join("testdata", "latency.py"))
		cmd.Env, cmd.Stderr = append(os.Environ(), "JUPYTER_PATH="+filepath.Join(prefix, "share", "jupyter"), "IPYTHONDIR="+prefix), os.Stderr
		out, err := cmd.Output()
		if err != nil {
			b.Fatal(err)
		}
		if err := json.Unmarshal(out, &times); err != nil {
			b.Fatal(err)
		}
	}
	ours, peer := times["metrolab"], times["ipykernel"]
	b.ReportMetric(1e3*ours.Start, "start-ms")
	b.ReportMetric(ours.Start/peer.Start, "start-ratio")
	b.ReportMetric(1e3*ours.Line, "line-ms")
	b.ReportMetric(ours.Line/peer.Line, "line-ratio")
	b.ReportMetric(ours.Late/ours.Early, "2000th/10th")
}
