package fig

import (
	"fmt"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/typeset"
)

// Metastable draws the membership of each set of a partition. On a line they are curves in one plot, and off
// a grid they are points against the number of the state. On a square each has a panel, with a contour at
// 1/2 and a dot at the set's most probable state. On more axes each panel is the slice through that state.
func Metastable(p *metro.Partition) *Figure {
	if p == nil || p.Chain == nil {
		return New().failf("the partition is nil or empty; compute one with Metastable")
	}
	c := p.Chain
	label := func(set int) string {
		return fmt.Sprintf("set %d, π = %s", set, typeset.FromLog(p.Mass[set], p.LogMass[set]))
	}
	if c.Dim() < 2 {
		f := overStates(c, slices.Clone(p.Memberships[0].Values), "Metastable sets", "membership of set 0").Named(label(0))
		for set := 1; set < len(p.Memberships); set++ {
			if values := p.Memberships[set].Values; c.Dim() == 0 {
				f.Scatter(nil, values).Named(label(set))
			} else {
				f.Line(c.Centres(0), values).Named(label(set))
			}
		}
		return f.YLabel("membership")
	}
	g := gridOf(c)
	var panels []*Figure
	for set, chi := range p.Memberships {
		plane := Plane{Up: 1, Through: g.cellsOf(p.Peaks[set])}
		title := label(set)
		if place := g.whereIs(plane); place != "" {
			title += "\n" + place
		}
		peak := placeOf(c, p.Peaks[set], nil)
		f := g.drawSection("membership", slices.Clone(chi.Values), plane).Title(title).ColorLim(0, 1).Contours(half)
		panels = append(panels, f.Overlay([]float64{peak.X}, []float64{peak.Y}))
	}
	return Panels(panels...).Title("Memberships of the metastable sets")
}
