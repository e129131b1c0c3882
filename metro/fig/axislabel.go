package fig

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/typeset"
)

// An unpadded handler sets the label of an axis, but reports it as no wider than a space.
//
// gonum/plot draws a label at the middle of its axis, but shrinks the data to make room for it at the
// mean of the two ends, which on a logarithmic axis is near the top. We wrap labels to fit instead.
type unpadded struct{ text.Handler }

// Box implements text.Handler.
func (h unpadded) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = h.Handler.Box(line, f)
	space, _, _ := h.Handler.Box(" ", f)
	return min(width, space), height, depth
}

// An axisLabel is the label of an axis, to be wrapped to the room along it.
type axisLabel struct {
	axis   *plot.Axis // nil if gonum/plot is left to place the label
	text   string
	style  text.Style
	length vg.Length // as wrapped
	split  bool      // a word had to be split
}

func newAxisLabel(a *plot.Axis) axisLabel {
	if a.Label.Position != draw.PosCenter {
		return axisLabel{}
	}
	l := axisLabel{axis: a, text: a.Label.Text, style: a.Label.TextStyle}
	a.Label.TextStyle.Handler = unpadded{l.style.Handler}
	return l
}

func (l *axisLabel) wrap(room vg.Length) {
	if l.axis != nil {
		l.axis.Label.Text, l.split = typeset.Wrap(l.text, l.style, room)
		l.length = l.style.Width(l.axis.Label.Text)
	}
}

// cramped reports whether the label has a split word, or is too long for an axis of this length.
func (l *axisLabel) cramped(axis vg.Length) bool { return l.split || l.length > axis+2*overhang }
