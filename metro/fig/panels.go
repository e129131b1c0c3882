package fig

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

const (
	pageWidth = 960 // panels shrink to fit this, the usual width of a notebook
	maxPanels = 48
	maxPlots  = (maxSide / 64) * (maxSide / 64) // in nested panels: no more could have room for their axes
)

// Panels sets figures side by side: up to three in a row, and four as two rows of two.
// The figures are shared, not copied.
func Panels(figures ...*Figure) *Figure {
	f := &Figure{width: defaultWidth, height: defaultHeight}
	if len(figures) == 0 || len(figures) > maxPanels {
		return f.failf("Panels got %d figures; give from 1 to %d", len(figures), maxPanels)
	}
	if i := slices.Index(figures, nil); i >= 0 {
		return f.failf("panel %d is nil; make it with fig.Line or another constructor", i+1)
	}
	for _, p := range figures {
		f.plots += max(p.plots, 1)
	}
	if f.plots > maxPlots {
		return f.failf("Panels got %d plots in all; give at most %d", f.plots, maxPlots)
	}
	f.panels = slices.Clone(figures)
	if len(figures) == 4 {
		return f.Columns(2)
	}
	return f.Columns(min(len(figures), 3))
}

// Columns sets the number of panels in a row, and a size to suit.
func (f *Figure) Columns(n int) *Figure {
	if f.panels == nil {
		return f.failf("Columns(%d) needs panels; join figures with fig.Panels first", n)
	}
	if n < 1 {
		return f.failf("cannot set panels in %d columns; give at least 1", n)
	}
	f.columns, f.shares = min(n, len(f.panels)), nil
	width, height := minSide, minSide
	for _, p := range f.panels {
		width, height = max(width, p.width), max(height, p.height)
	}
	if narrow := max(pageWidth/f.columns, 240); narrow < width {
		// Labels do not shrink with the data, so neither does their share of the height.
		const labels = 50
		width, height = narrow, (height-labels)*narrow/width+labels
	}
	f.width, f.height = min(width*f.columns, maxSide), min(height*f.rows(), maxSide)
	return f
}

// Widths divides the width among the columns of panels in these proportions.
func (f *Figure) Widths(shares ...float64) *Figure {
	if f.panels == nil {
		return f.failf("Widths needs panels; join figures with fig.Panels first")
	}
	if len(shares) != f.columns || !(slices.Min(shares) > 0) || !scale.Finite(floats.Sum(shares)) {
		return f.failf("Widths got %v for %s; give a positive number for each", shares, count(f.columns, "column"))
	}
	f.shares = slices.Clone(shares)
	return f
}

func (f *Figure) rows() int { return (len(f.panels) + f.columns - 1) / f.columns }

// Panel returns panel i, counted from 0 along the rows. Changes to it show in f.
// A single plot is its own panel 0.
func (f *Figure) Panel(i int) *Figure {
	switch {
	case i >= 0 && i < len(f.panels):
		return f.panels[i]
	case i == 0 && f.panels == nil:
		return f
	}
	return New().failf("there is no panel %d; choose from 0 to %d", i, max(len(f.panels)-1, 0))
}

// drawPanels draws the panels so that their data line up in rows and columns.
func (f *Figure) drawPanels(c draw.Canvas) error {
	if f.title != "" {
		style := textStyle(titleSize+2*px, text.XCenter, text.YTop)
		title, _ := typeset.Wrap(f.title, style, c.Size().X-2*margin)
		c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y - margin}, title)
		c.Max.Y -= margin + style.Height(title)
	}
	tiles := draw.Tiles{Rows: f.rows(), Cols: f.columns}
	tile := func(i int) draw.Canvas {
		column := i % f.columns
		t := tiles.At(c, column, i/f.columns)
		if f.shares != nil {
			total := floats.Sum(f.shares)
			t.Min.X, t.Max.X = c.X(floats.Sum(f.shares[:column])/total), c.X(floats.Sum(f.shares[:column+1])/total)
		}
		return t
	}

	layouts := make([]*layout, len(f.panels))
	columns, rows := make([]insets, tiles.Cols), make([]insets, tiles.Rows)
	var square insets // shared by the panels of equal aspect, so that they come out the same size
	for i, p := range f.panels {
		if p.plot == nil {
			if err := p.drawPanels(tile(i)); err != nil {
				return err
			}
			continue
		}
		l, err := p.layOut(tile(i))
		if err != nil {
			return err
		}
		layouts[i] = l
		columns[i%f.columns] = columns[i%f.columns].atLeast(l.all)
		rows[i/f.columns] = rows[i/f.columns].atLeast(l.all)
		if p.equal {
			square = square.atLeast(l.all)
		}
	}
	for i, l := range layouts {
		if l == nil {
			continue
		}
		column, row := columns[i%f.columns], rows[i/f.columns]
		in := insets{column.left, column.right, row.bottom, row.top}
		if l.figure.equal {
			in = in.atLeast(square)
		}
		if err := l.draw(tile(i), in); err != nil {
			return err
		}
	}
	return nil
}
