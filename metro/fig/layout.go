package fig

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
	"metrolab/metro/fig/internal/typeset"
	"metrolab/metro/internal/budget"
)

// insets are the distances from the edges of a figure to its data.
type insets struct{ left, right, bottom, top vg.Length }

func (a insets) atLeast(b insets) insets {
	return insets{max(a.left, b.left), max(a.right, b.right), max(a.bottom, b.bottom), max(a.top, b.top)}
}

func (a insets) crop(c draw.Canvas) draw.Canvas {
	return draw.Crop(c, a.left, -a.right, a.bottom, -a.top)
}

// A layout is a single plot made ready for a canvas of one size.
type layout struct {
	figure *Figure
	plot   plot.Plot // a copy with its ranges resolved and no title
	title  string
	axes   insets // the room that the axes take
	all    insets // that, with the title, the colour bar and the legend
}

// draw draws the figure on the whole of c.
func (f *Figure) draw(c draw.Canvas) error {
	if f.plot == nil {
		return f.drawPanels(c)
	}
	l, err := f.layOut(c)
	if err != nil {
		return err
	}
	return l.draw(c, l.all)
}

func (f *Figure) layOut(c draw.Canvas) (*layout, error) {
	l := &layout{figure: f, plot: *f.plot}
	p := &l.plot
	if f.foreign {
		useTypesetter(p)
		p.Title.Padding = max(p.Title.Padding, 6*px)
	}
	if err := f.checkMemory(c); err != nil {
		return nil, err
	}
	if !f.foreign || f.x.log || f.x.limits != nil {
		if err := f.x.resolve(&p.X, "X"); err != nil {
			return nil, err
		}
	}
	if !f.foreign || f.y.log || f.y.limits != nil {
		if err := f.y.resolve(&p.Y, "Y"); err != nil {
			return nil, err
		}
	}
	replaceFragileTicks(&p.X)
	replaceFragileTicks(&p.Y)
	if f.camera != nil {
		if err := f.substituteSurface(p); err != nil {
			return nil, err
		}
	}
	size := c.Size()
	l.title, _ = typeset.Wrap(p.Title.Text, p.Title.TextStyle, size.X-2*margin)
	p.Title.Text = ""

	// The ticks depend on the room for the data, and that on the ticks' labels.
	area := c
	for range 2 {
		fitTicks(p, area.Size())
		data := p.DataCanvas(c)
		l.axes = insets{data.Min.X - c.Min.X, c.Max.X - data.Max.X, data.Min.Y - c.Min.Y, c.Max.Y - data.Max.Y}
		l.all = insets{
			left:   margin + l.axes.left,
			right:  margin + max(l.axes.right, f.bar.width()+f.legendWidth(), 6*px),
			bottom: margin + l.axes.bottom,
			top:    margin + max(l.axes.top, 6*px),
		}
		if l.title != "" {
			l.all.top += p.Title.TextStyle.Height(l.title) + p.Title.Padding
		}
		area = l.dataArea(c, l.all)
	}
	return l, nil
}

// checkMemory fails if the images that are made in drawing the plot on c might not fit in memory.
func (f *Figure) checkMemory(c draw.Canvas) error {
	// Bytes for each dot: 4 for the page and 4 for an image over it, with 5 for the hit counts and
	// opacities of a dense series, or 12 for the depth buffer of a surface.
	d, bytes := raster.DotsOf(c), 13.0
	if f.camera != nil {
		bytes = 20
	}
	if bytes *= float64(d.Width) * float64(d.Height); budget.Check("drawing", bytes) != nil {
		return fmt.Errorf("fig: a plot of %.0f×%.0f pixels needs %.0f MB, more than there is; shrink it with Resize", c.Size().X/px, c.Size().Y/px, bytes/1e6)
	}
	return nil
}

// replaceFragileTicks gives an axis of a caller's plot our ticks and scale if its range is one on which
// gonum's default ticks overflow or never end.
func replaceFragileTicks(a *plot.Axis) {
	_, usual := a.Tick.Marker.(plot.DefaultTicks)
	width, size := math.Abs(a.Max-a.Min), max(math.Abs(a.Min), math.Abs(a.Max))
	// gonum squares lengths, which overflows beyond 1e154 and underflows below 1e-154. It opens a range
	// that is one point by ±1. A range narrower than 1e-12 of its values leaves a step few digits.
	awkward := size > 1e150 || width > 0 && width < max(1e-150, 1e-12*size) || width == 0 && size > 1e12
	if !usual || !scale.Finite(size) || !awkward {
		return
	}
	a.Min, a.Max = scale.Pad(a.Min, a.Max, false, false)
	a.Tick.Marker = ticks.Marker{}
	if _, linear := a.Scale.(plot.LinearScale); linear {
		a.Scale = scale.Linear{}
	}
}

// useTypesetter lets the plain text of a caller's plot hold exponents.
func useTypesetter(p *plot.Plot) {
	for _, style := range []*text.Style{
		&p.Title.TextStyle, &p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		if plain, ok := style.Handler.(text.Plain); ok {
			style.Handler = typeset.Handler{Plain: plain}
		}
	}
}

const tickSpacing = 38 * px // the least distance between labelled ticks

// fitTicks chooses as many ticks as a data area of this size can label.
func fitTicks(p *plot.Plot, size vg.Point) {
	if t, ok := p.Y.Tick.Marker.(ticks.Marker); ok {
		t.Most = max(int(size.Y/tickSpacing), 3)
		p.Y.Tick.Marker = t
	}
	t, ok := p.X.Tick.Marker.(ticks.Marker)
	if !ok {
		return
	}
	// Horizontal labels differ in width, so drop ticks until there are 14 pixels between them.
	for t.Most = max(int(size.X/tickSpacing), 3); t.Most > 3; t.Most-- {
		var labels, widest vg.Length
		for _, tick := range t.Ticks(p.X.Min, p.X.Max) {
			if !tick.IsMinor() {
				labels, widest = labels+1, max(widest, p.X.Tick.Label.Width(tick.Label))
			}
		}
		if labels*(widest+14*px) <= size.X {
			break
		}
	}
	p.X.Tick.Marker = t
}

// dataArea returns the part of c inside in, narrowed about its centre if the aspect is to be equal.
func (l *layout) dataArea(c draw.Canvas, in insets) draw.Canvas {
	c = in.crop(c)
	if !l.figure.equal || l.figure.camera != nil {
		return c
	}
	length := func(a *plot.Axis, log bool) float64 {
		if log {
			return scale.Log10(a.Max) - scale.Log10(a.Min)
		}
		return min(math.Abs(a.Max-a.Min), math.MaxFloat64)
	}
	ratio := vg.Length(length(&l.plot.Y, l.figure.y.log) / length(&l.plot.X, l.figure.x.log))
	if math.IsNaN(float64(ratio)) { // both axes of a caller's plot are empty
		return c
	}
	size := c.Size()
	dx, dy := max(size.X-max(size.Y/ratio, px), 0)/2, max(size.Y-max(size.X*ratio, px), 0)/2
	return insets{dx, dx, dy, dy}.crop(c)
}

// draw draws the plot on c with its data inside in.
func (l *layout) draw(c draw.Canvas, in insets) error {
	if room := in.crop(c).Size(); !(room.X > 10*px && room.Y > 10*px) {
		return fmt.Errorf("fig: a plot of %.0f×%.0f pixels has no room for data beside its labels; enlarge it with Resize",
			c.Size().X/px, c.Size().Y/px)
	}
	f, p := l.figure, &l.plot
	if p.BackgroundColor != nil {
		raster.Fill(c, p.BackgroundColor)
		p.BackgroundColor = nil
	}
	area := l.dataArea(c, in)
	outer := draw.Crop(area, -l.axes.left, l.axes.right, -l.axes.bottom, l.axes.top)
	area = p.DataCanvas(outer)
	if size := area.Size(); !scale.Finite(float64(size.X + size.Y)) { // gonum/plot divides by 0 when a label overhangs both ends
		return errors.New("fig: an axis is shorter than its label; shorten the label, enlarge the plot with Resize, or drop EqualAspect")
	}
	canvasOf(c).figure = f
	p.Draw(outer)

	if l.title != "" {
		style := p.Title.TextStyle
		half := style.Width(l.title)/2 + margin
		x := max(min(area.Center().X, c.Max.X-half), c.Min.X+half)
		c.FillText(style, vg.Point{X: x, Y: area.Max.Y + l.all.top - margin}, l.title)
	}
	f.bar.draw(area)
	f.drawLegend(c, vg.Point{X: area.Max.X + f.bar.width(), Y: area.Max.Y})
	return nil
}
