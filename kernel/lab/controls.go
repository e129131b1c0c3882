package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/kernel/lab/host"
	"metrolab/notebooks/panel"
)

// Controls makes the controls of [Interact]. Each method shows a control and
// returns its value, which is start until the user moves it.
//
// A control is known by its name, and keeps its value from call to call. Its
// range may depend on the controls before it: a value outside moves to the nearer
// end. A control that a call does not ask for is hidden.
type Controls struct {
	call   host.Call
	points map[int][]string // the names of the points in each plot
}

// Interact shows the value of draw beneath the controls that it asks for, and
// calls it again whenever one of them changes:
//
//	lab.Interact(func(c *lab.Controls) any {
//		kT := c.LogSlider("kT", 0.05, 1, 0.3)
//		j := c.IntSlider("mode", 1, 4, 1)
//		return fig.Mode(lab.Eigen(lab.Grid(200, metro.Boltzmann(U, kT).On(-2, 2)), j), j)
//	})
//
// What draw prints or shows appears beneath its value until its next call, as
// does its failure. A failure of the first call fails the cell too. Either way
// the controls keep working.
//
// A saved notebook holds the value and the settings that made it, and running
// the cell again starts from those.
func Interact(draw func(c *Controls) any) {
	needFunction(draw == nil)
	host.Get().Interact(func(call host.Call) any {
		c := &Controls{call: call}
		value := draw(c)
		c.followClicks()
		return value
	})
}

// Slider shows the value of draw under a slider from lo to hi, which starts in
// the middle. It is [Interact] for one control.
func Slider(name string, lo, hi float64, draw func(float64) any) {
	single(draw, func(c *Controls) float64 { return c.Slider(name, lo, hi, lo/2+hi/2) })
}

// LogSlider is like [Slider] on a logarithmic scale.
func LogSlider(name string, lo, hi float64, draw func(float64) any) {
	single(draw, func(c *Controls) float64 { return c.LogSlider(name, lo, hi, math.Sqrt(lo)*math.Sqrt(hi)) })
}

// IntSlider is like [Slider] for the whole numbers from lo to hi. It starts at lo.
func IntSlider(name string, lo, hi int, draw func(int) any) {
	single(draw, func(c *Controls) int { return c.IntSlider(name, lo, hi, lo) })
}

// Play is like [IntSlider], with a button that runs through ten numbers a second.
func Play(name string, lo, hi int, draw func(int) any) {
	single(draw, func(c *Controls) int { return c.Play(name, lo, hi) })
}

// Dropdown is like [Slider] for a choice among options. It starts at the first.
func Dropdown(name string, options []string, draw func(string) any) {
	options = slices.Clone(options)
	single(draw, func(c *Controls) string { return c.Dropdown(name, options...) })
}

// Checkbox is like [Slider] for a box, which starts empty.
func Checkbox(name string, draw func(bool) any) {
	single(draw, func(c *Controls) bool { return c.Checkbox(name, false) })
}

func single[T any](draw func(T) any, control func(*Controls) T) {
	needFunction(draw == nil)
	Interact(func(c *Controls) any { return draw(control(c)) })
}

func needFunction(missing bool) {
	if missing {
		host.Get().Fail(errors.New("lab: the function of a control is nil; give one that returns what to show"))
	}
}

// Slider chooses a number from lo to hi.
func (c *Controls) Slider(name string, lo, hi, start float64) float64 {
	return c.value(panel.Control{Kind: panel.Slider, Name: name, Min: lo, Max: hi, Start: start})
}

// LogSlider chooses a positive number from lo to hi, on a logarithmic scale.
func (c *Controls) LogSlider(name string, lo, hi, start float64) float64 {
	return c.value(panel.Control{Kind: panel.LogSlider, Name: name, Min: lo, Max: hi, Start: start})
}

// IntSlider chooses a whole number from lo to hi, both included.
func (c *Controls) IntSlider(name string, lo, hi, start int) int {
	return int(c.value(panel.Control{Kind: panel.IntSlider, Name: name, Min: float64(lo), Max: float64(hi), Start: float64(start)}))
}

// Play is an IntSlider that starts at lo, with a button that runs through ten
// numbers a second. Those that come while a call is under way are skipped.
func (c *Controls) Play(name string, lo, hi int) int {
	return int(c.value(panel.Control{Kind: panel.Play, Name: name, Min: float64(lo), Max: float64(hi), Start: float64(lo)}))
}

// Dropdown chooses one of the options, at first the first.
func (c *Controls) Dropdown(name string, options ...string) string {
	return options[c.choice(name, options, 0)]
}

func (c *Controls) choice(name string, options []string, start int) int {
	return int(c.value(panel.Control{Kind: panel.Dropdown, Name: name, Max: float64(len(options) - 1), Start: float64(start), Options: slices.Clone(options)}))
}

// Checkbox chooses true or false.
func (c *Controls) Checkbox(name string, start bool) bool {
	control := panel.Control{Kind: panel.Checkbox, Name: name, Max: 1}
	if start {
		control.Start = 1
	}
	return c.value(control) == 1
}

func (c *Controls) value(control panel.Control) float64 {
	if c == nil || c.call == nil {
		host.Get().Fail(fmt.Errorf("lab: the control %q belongs to no display; use the Controls that lab.Interact passes to its function", control.Name))
	}
	if problem := checkControl(control); problem != "" {
		host.Get().Fail(fmt.Errorf("lab: the control %q %s", control.Name, problem))
	}
	return c.call.Ask(control)
}

// checkControl says what is wrong with a control, or nothing.
func checkControl(c panel.Control) string {
	const largestWhole = 1 << 53 // that a browser holds exactly
	span := fmt.Sprintf("runs from %g to %g", c.Min, c.Max)
	switch continuous := c.Continuous(); {
	case c.Kind == panel.Dropdown && len(c.Options) == 0:
		return "has no options; give at least one"
	case !(c.Min <= c.Max) || math.IsInf(c.Max-c.Min, 0) || continuous && !(c.Min < c.Max):
		return span + "; give two finite numbers, the smaller first"
	case c.Kind == panel.LogSlider && c.Min <= 0:
		return span + "; a logarithmic slider needs positive ends"
	case !continuous && max(-c.Min, c.Max) >= largestWhole:
		return span + "; keep whole numbers within ±2⁵³"
	case c.Kind == panel.Number && !(math.Abs(c.Start) <= c.Max):
		return fmt.Sprintf("starts at %g; start it within ±%g", c.Start, c.Max)
	case math.IsNaN(c.Start):
		return fmt.Sprintf("%s and starts at %g; start it between its ends", span, c.Start)
	}
	return ""
}
