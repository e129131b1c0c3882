package fig

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/typeset"
)

// isThumbnail reports whether f is a map of a gallery, in a tile so small that ticks would take most of it.
func (f *Figure) isThumbnail(tile vg.Point) bool {
	const least = 180 * px // the longer side of a map that fills the tile; its ticks and text take over 80
	if !f.inGallery || f.camera != nil {
		return false
	}
	ratio := vg.Length((f.cells.Y.Hi - f.cells.Y.Lo) / (f.cells.X.Hi - f.cells.X.Lo))
	return max(1, ratio)*min(tile.X, tile.Y/ratio) < least
}

// makeThumbnail takes the ticks off a map, and the labels of its axes unless they say which slice it is. Its
// title breaks after commas, so that a number stays beside its name.
func (l *layout) makeThumbnail() {
	l.thumbnail = true
	l.plot.Title.Text = typeset.WrapList(l.plot.Title.Text, l.plot.Title.TextStyle, l.tile.Size().X-2*margin)
	for _, a := range []*plot.Axis{&l.plot.X, &l.plot.Y} {
		if a.Tick.Marker = (plot.ConstantTicks{}); len(l.figure.states.shape) == 2 {
			a.Label.Text = ""
		}
	}
}
