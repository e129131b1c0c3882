package lab

import (
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"metrolab/metro"
	"metrolab/metro/catalogue"
)

// BenchmarkRelaxationFrame reports the time from the controls to a PNG on 256² cells, as a ratio to that of
// a mode. A new explorer plays from its own start, and then shows the same laws as walkers. Then each fifth
// time is the first frame from a new start, as after a click. Those starts are spread over the box, so some
// are far up a slope.
func BenchmarkRelaxationFrame(b *testing.B) {
	for _, test := range []struct {
		name  string
		chain func() *metro.Chain
	}{
		{"flat", func() *metro.Chain { return flat(2, 256) }},
		{"well", func() *metro.Chain { return doubleWell(2, 256, 0.2) }},
		{"cold", func() *metro.Chain { return doubleWell(2, 256, 0.02) }},
		{"mueller", func() *metro.Chain { return Grid(256, catalogue.MuellerBrown(15).Target(256)) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			s := Eigen(test.chain(), exploredModes)
			times := map[string][]float64{}
			for b.Loop() {
				v := explore(b, s, nil)
				measure := func(kind string, values settings) {
					begun := time.Now()
					v.set(values)
					times[kind] = append(times[kind], time.Since(begun).Seconds())
				}
				for _, view := range []float64{relaxationView, walkersView} {
					for frame := range relaxationFrames + 1 {
						measure("mode", settings{"view": 0, "mode": float64(1 + frame%exploredModes)})
						measure(map[float64]string{relaxationView: "play", walkersView: "walkers"}[view], settings{"view": view, "time": float64(frame)})
					}
				}
				for frame := 0; frame <= relaxationFrames; frame += 5 {
					values := v.explorer.startControls((frame + 1) * 40503 % s.Chain.Len())
					values["view"], values["time"] = relaxationView, float64(frame)
					measure("click", values)
				}
			}
			median := func(kind string) float64 {
				slices.Sort(times[kind])
				return stat.Quantile(0.5, stat.Empirical, times[kind], nil)
			}
			mode := median("mode")
			b.ReportMetric(1000*mode, "mode-ms")
			b.ReportMetric(median("walkers")/mode, "walkers-median/mode")
			b.ReportMetric(stat.Mean(times["play"], nil)/mode, "play-mean/mode")
			for _, kind := range []string{"play", "click"} {
				b.ReportMetric(median(kind)/mode, kind+"-median/mode")
				b.ReportMetric(slices.Max(times[kind])/mode, kind+"-worst/mode")
			}
		})
	}
}
