package footprint

import (
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	plot = "gonum.org/v1/plot"
	// squarePoint is the memory of a raster for each square point of its area: four
	// bytes for a pixel, and as much again to clip and to encode it.
	squarePoint = 8 * (vgimg.DefaultDPI / 72.0) * (vgimg.DefaultDPI / 72.0)
	// drawnPoint is the memory of one point of a line, from its data to its path.
	drawnPoint = 128
)

var plotting = map[string]table{
	plot: {
		"Plot.Save Plot.WriterTo": raster(1, 3),
		"Plot.Add": func(c Call) (bytes float64) {
			plotters := c.elements(1)
			for i := range plotters {
				if f := argument[*plotter.Function](plotters, i); f != nil {
					bytes += drawnPoint * float64(f.Samples)
				}
			}
			return bytes
		},
	},
	plot + "/vg/draw": {"NewFormattedCanvas": raster(0, 2)},
	plot + "/vg/vgimg": {
		"New UseWH": product(squarePoint, 0, 1),
		"UseDPI":    product(8*(vgimg.DefaultWidth/72).Points()*(vgimg.DefaultHeight/72).Points(), 0, 0),
	},
	plot + "/palette":          {"Heat Radial Rainbow": product(24, 0)},
	plot + "/palette/moreland": {"luminance.Palette smoothDiverging.Palette": product(24, 1)},
	plot + "/plotter": {
		"NewHist NewHistogram": func(c Call) float64 { return 24*c.n(1) + points(16)(c) },
		`CopyValues CopyXYs CopyXYZs NewLine NewScatter NewLinePoints NewBarChart NewLabels
		 NewXErrorBars NewYErrorBars`: points(32),
	},
}

// raster is a canvas whose width and height begin at one place, and whose format or
// file name is at another.
func raster(size, format int) Estimate {
	return func(c Call) float64 {
		for _, vector := range []string{"svg", "pdf", "eps", "tex"} {
			if strings.HasSuffix(strings.ToLower(c[format].String()), vector) {
				return 0
			}
		}
		return product(squarePoint, size, size+1)(c)
	}
}

// points is a size for each point of the first argument.
func points(size float64) Estimate {
	return func(c Call) float64 {
		if data := argument[interface{ Len() int }](c, 0); data != nil {
			return size * float64(data.Len())
		}
		return 0
	}
}
