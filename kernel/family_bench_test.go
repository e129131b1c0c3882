package kernel

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"time"

	"metrolab/kernel/internal/peers"
	"metrolab/kernel/jupyter"
	"metrolab/notebooks/panel"
)

// A dragger plays the front end of one panel, and encodes each frame as a message would.
type dragger struct {
	muted
	link  panel.Link
	bytes int // in the latest frame
}

func (d *dragger) Display(id string, b jupyter.Bundle) { d.Update(id, b) }

func (d *dragger) Update(_ string, b jupyter.Bundle) {
	if json.Unmarshal(b.Metadata[panel.LinkKey], &d.link) == nil {
		d.bytes = len(jupyter.Encode(b))
	}
}

func (d *dragger) send(b *testing.B, l *language, r panel.Request) {
	event := jupyter.CommEvent{Kind: jupyter.CommOpened, Comm: new(pageModel), CommMessage: jupyter.CommMessage{Data: jupyter.Encode(r)}}
	if err := l.CommTargets()[panel.Target](b.Context(), event, d); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkFamily drags the slider of lab.ExploreFamily on 128² cells, through each of the six modes in
// turn. A frame runs from the request, through the cell's energy, to the encoded picture. It reports as
// "ratio" its mean time over the least of SciPy for the six modes and matplotlib for the picture.
func BenchmarkFamily(b *testing.B) {
	const n, lo, hi, stops = 128, 0.05, 1.0, 25
	l, d := newLanguage(), new(dragger)
	d.send(b, l, panel.Request{Cell: "family"})
	start := time.Now()
	_, err := l.Execute(b.Context(), jupyter.Cell{ID: "family", Count: 1, Code: fmt.Sprintf(`
		well := func(x, y float64) float64 { return (x*x-1)*(x*x-1) + 2*(y-x/2)*(y-x/2) }
		lab.ExploreFamily("kT", %v, %v, func(kT float64) *metro.Chain {
			return lab.Grid(%d, metro.Boltzmann(well, kT).On(-1.6, 1.6))
		})`, lo, hi, n)}, d)
	if err != nil {
		b.Fatal(err)
	}
	first := time.Since(start)
	for i := 0; b.Loop(); i++ {
		serial := d.link.Serial
		d.send(b, l, panel.Request{Link: d.link, Settings: []panel.Setting{
			{Key: panel.Key{Kind: panel.LogSlider, Name: "kT"}, Value: lo * math.Pow(hi/lo, (float64(i%stops)+0.3)/stops)},
			{Key: panel.Key{Kind: panel.IntSlider, Name: "mode"}, Value: float64(1 + i%6)},
		}})
		if d.link.Serial == serial {
			b.Fatal("the slider drew no frame")
		}
	}
	seconds := b.Elapsed().Seconds() / float64(b.N)
	b.ReportMetric(first.Seconds(), "first-s")
	b.ReportMetric(1/seconds, "frames/s")
	b.ReportMetric(float64(d.bytes), "B/frame")
	peers.CompareFrames(b, seconds, n, 1760, 840)
}
