package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"metrolab/kernel/internal/jupytertest"
)

// BenchmarkSliderBesideMatplotlib reports the median time from a slider's message
// to the new PNG of a 256 × 256 heat map, and that over matplotlib's time for the
// same picture: "ratio" with a new figure, and "ratio-reused" with a kept one.
func BenchmarkSliderBesideMatplotlib(b *testing.B) {
	python := jupytertest.Python(b, "jupyter_client", "matplotlib")
	metrolab, err := build()
	if err != nil {
		b.Fatal(err)
	}
	prefix := b.TempDir()
	run := func(program string, args ...string) []byte {
		var stderr strings.Builder
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "JUPYTER_PATH="+filepath.Join(prefix, "share", "jupyter")), &stderr
		out, err := cmd.Output()
		if err != nil {
			b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return out
	}
	run(metrolab, "install", "--prefix", prefix)

	const rounds = 50
	var ms struct{ Slider, Matplotlib, Reused float64 }
	for b.Loop() {
		if err := json.Unmarshal(run(python, filepath.Join("testdata", "slider_speed.py"), strconv.Itoa(rounds)), &ms); err != nil {
			b.Fatal(err)
		}
	}
	for unit, value := range map[string]float64{
		"ns/op": 0, "slider-ms": ms.Slider, "matplotlib-ms": ms.Matplotlib, "reused-ms": ms.Reused,
		"ratio": ms.Slider / ms.Matplotlib, "ratio-reused": ms.Slider / ms.Reused,
	} {
		b.ReportMetric(value, unit)
	}
}
