package gonumbridge

import (
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/vgimg"

	"metrolab/kernel/eval/footprint"
)

const (
	// squarePoint is the memory of a raster for each square point of its area: four
	// bytes for a pixel, and as much again to clip and to encode it.
	squarePoint = 8 * (vgimg.DefaultDPI / 72.0) * (vgimg.DefaultDPI / 72.0)
	// drawnPoint is the memory of one point of a line, from its data to its path. It
	// is a round allowance, not a measurement.
	drawnPoint = 128
)

var plotting = map[string]footprint.Table{
	plotPath: {
		"Plot.Save Plot.WriterTo": raster(1, 3),
		"Plot.Add": func(c footprint.Call) (bytes float64) {
			plotters := c.Elements(1)
			for i := range plotters {
				if f := footprint.Argument[*plotter.Function](plotters, i); f != nil {
					bytes += drawnPoint * float64(f.Samples)
				}
			}
			return bytes
		},
	},
	plotPath + "/vg/draw": {"NewFormattedCanvas": raster(0, 2)},
	plotPath + "/vg/vgimg": {
		"New UseWH": footprint.Product(squarePoint, 0, 1),
		"UseDPI":    footprint.Product(8*(vgimg.DefaultWidth/72).Points()*(vgimg.DefaultHeight/72).Points(), 0, 0),
	},
	plotPath + "/palette":          {"Heat Radial Rainbow": footprint.Product(24, 0)},
	plotPath + "/palette/moreland": {"luminance.Palette smoothDiverging.Palette": footprint.Product(24, 1)},
	plotPath + "/plotter": {
		"NewHist NewHistogram": func(c footprint.Call) float64 { return 24*c.Count(1) + points(16)(c) },
		`CopyValues CopyXYs CopyXYZs NewLine NewScatter NewLinePoints NewBarChart NewLabels
		 NewXErrorBars NewYErrorBars`: points(32),
	},
}

// raster is a canvas whose width and height begin at one index, and whose format or
// file name is at another.
func raster(size, format int) footprint.Estimate {
	return func(c footprint.Call) float64 {
		for _, vector := range []string{"svg", "pdf", "eps", "tex"} {
			if strings.HasSuffix(strings.ToLower(c[format].String()), vector) {
				return 0
			}
		}
		return footprint.Product(squarePoint, size, size+1)(c)
	}
}

// points is a size for each point of the first argument.
func points(size float64) footprint.Estimate {
	return func(c footprint.Call) float64 {
		if data := footprint.Argument[interface{ Len() int }](c, 0); data != nil {
			return size * float64(data.Len())
		}
		return 0
	}
}
