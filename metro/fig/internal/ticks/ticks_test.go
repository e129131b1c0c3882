package ticks

import (
	"math"
	"strings"
	"testing"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		marker Marker
		lo, hi float64
		want   string
	}{
		{Marker{}, 0, 0.3, "0 0.05 0.10 0.15 0.20 0.25 0.30"},
		{Marker{Most: 4}, -1, 1, "−1.0 −0.5 0 0.5 1.0"},
		{Marker{Most: 3}, 1e-7, 2.1e-7, "1×10⁻⁷ 1.5×10⁻⁷ 2×10⁻⁷"},
		{Marker{Most: 3}, 1000.001, 1000.003, "1000.001 1000.002 1000.003"},
		{Marker{Most: 4}, -math.MaxFloat64, math.MaxFloat64, "−1×10³⁰⁸ 0 1×10³⁰⁸"},
		{Marker{Integer: true}, -0.5, 1.5, "0 1"},
		{Marker{Log: true}, 16, 256, "20 50 100 200"},
		{Marker{Log: true}, 3, 6, "3.0 3.5 4.0 4.5 5.0 5.5 6.0"},
		{Marker{Log: true}, 1e-9, 1e-6, "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶"},
		{Marker{Log: true, Most: 4}, 1e-200, 1, "10⁻²⁰⁰ 10⁻¹⁵⁰ 10⁻¹⁰⁰ 10⁻⁵⁰ 10⁰"},
	} {
		var labels []string
		for _, tick := range c.marker.Ticks(c.lo, c.hi) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v from %v to %v: %s, want %s", c.marker, c.lo, c.hi, got, c.want)
		}
	}
}

func TestEveryAxisGetsTwoLabels(t *testing.T) {
	for lo := 0.11; lo < 12; lo *= 1.17 {
		for ratio := 1.001; ratio < 1e12; ratio = math.Pow(ratio, 1.3) {
			for _, k := range []Marker{{Most: 3}, {Most: 3, Log: true}, {Most: 12, Log: true}} {
				labels := 0
				for _, tick := range k.Ticks(lo, lo*ratio) {
					if !tick.IsMinor() {
						labels++
					}
				}
				if labels < 2 || labels > 2*k.Most+1 {
					t.Fatalf("%+v from %v to %v has %d labels", k, lo, lo*ratio, labels)
				}
			}
		}
	}
}

func TestRangesThatHaveNoTicks(t *testing.T) {
	for _, r := range [][2]float64{{1, 1}, {2, 1}, {0, math.Inf(1)}, {math.NaN(), 1}} {
		if got := (Marker{}).Ticks(r[0], r[1]); got != nil {
			t.Errorf("%v has the ticks %v", r, got)
		}
	}
}
