package gonumbridge

import (
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/dyn"
	"metrolab/notebooks/atomicfile"
)

// addPlotutil gives the functions that take a mixture of names and data the
// values of cells as the interfaces that they look for.
func addPlotutil(t bridge.Table) {
	const prefix = plotPath + "/plotutil."
	for name, add := range map[string]func(*plot.Plot, ...any) error{
		"AddScatters": plotutil.AddScatters, "AddLines": plotutil.AddLines, "AddLinePoints": plotutil.AddLinePoints,
	} {
		t[prefix+name] = func(p *plot.Plot, items ...any) error { return add(p, adapted[plotter.XYer](items)...) }
	}
	t[prefix+"AddBoxPlots"] = func(p *plot.Plot, width vg.Length, items ...any) error {
		return plotutil.AddBoxPlots(p, width, adapted[plotter.Valuer](items)...)
	}
	t[prefix+"AddStackedAreaPlots"] = func(p *plot.Plot, xs plotter.Valuer, items ...any) error {
		return plotutil.AddStackedAreaPlots(p, xs, adapted[plotter.Valuer](items)...)
	}
	// Cells hold an interface without a name as an empty one.
	t[plotPath+"/plotter.NewXErrorBars"] = func(x any) (*plotter.XErrorBars, error) {
		return plotter.NewXErrorBars(errorBars(x).(interface {
			plotter.XYer
			plotter.XErrorer
		}))
	}
	t[plotPath+"/plotter.NewYErrorBars"] = func(x any) (*plotter.YErrorBars, error) {
		return plotter.NewYErrorBars(errorBars(x).(interface {
			plotter.XYer
			plotter.YErrorer
		}))
	}
	t[prefix+"AddErrorBars"] = func(p *plot.Plot, items ...any) error {
		bars := make([]any, len(items))
		for i, x := range items {
			bars[i] = errorBars(x)
		}
		return plotutil.AddErrorBars(p, bars...)
	}
}

// adapted returns the items, with those that implement I as that interface.
func adapted[I any](items []any) []any {
	all := make([]any, len(items))
	for i, x := range items {
		all[i] = x
		if value, ok := dyn.As[I](x); ok {
			all[i] = value
		}
	}
	return all
}

// errorBars returns x with those of the three interfaces that it implements.
func errorBars(x any) any {
	points, hasPoints := dyn.As[plotter.XYer](x)
	across, hasX := dyn.As[plotter.XErrorer](x)
	up, hasY := dyn.As[plotter.YErrorer](x)
	switch {
	case hasPoints && hasX && hasY:
		return struct {
			plotter.XYer
			plotter.XErrorer
			plotter.YErrorer
		}{points, across, up}
	case hasPoints && hasX:
		return struct {
			plotter.XYer
			plotter.XErrorer
		}{points, across}
	case hasPoints && hasY:
		return struct {
			plotter.XYer
			plotter.YErrorer
		}{points, up}
	}
	return x
}

// addPlotSave makes a plot of gonum's as safe to save as a figure. Its own Save
// empties the file before it draws.
func addPlotSave(t bridge.Table) {
	t[plotPath+".Plot.Save"] = func(p *plot.Plot, width, height vg.Length, file string) error {
		picture, err := p.WriterTo(width, height, strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
		if err != nil {
			return err
		}
		return atomicfile.Stream(file, func(w io.Writer) error {
			_, err := picture.WriteTo(w)
			return err
		})
	}
}
