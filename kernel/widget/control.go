package widget

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab/host"
)

var controlClasses = map[host.ControlKind]class{
	host.FloatSlider: standard("FloatSlider"),
	host.LogSlider:   standard("FloatLogSlider"),
	host.IntSlider:   standard("IntSlider"),
	host.Play:        standard("IntSlider"),
	host.Dropdown:    standard("Dropdown"),
	host.Checkbox:    standard("Checkbox"),
}

const playInterval = 100 // milliseconds

// A control is a widget that holds one number. Its panel's lock guards it.
type control struct {
	host.Control
	value float64

	input  *model // holds the value
	button *model // of a Play, linked to input in the front end
	view   *model // input, or a box around the two
}

func (p *panel) newControl(out jupyter.Output, spec host.Control) *control {
	c := &control{Control: spec}
	c.value = c.nearest(spec.Start)
	attributes := c.attributes()
	attributes["description"], attributes["style"] = spec.Name, p.labelStyle.ref()
	c.input = p.open(out, controlClasses[spec.Kind], attributes)
	c.input.changed = func(s state) { p.stale = c.accept(s) || p.stale }
	c.view = c.input
	if spec.Kind == host.Play {
		c.button = p.open(out, standard("Play"), state{"min": c.Min, "max": c.Max, "value": c.value, "interval": playInterval})
		p.open(out, linkClass, state{"source": []string{c.input.ref(), "value"}, "target": []string{c.button.ref(), "value"}})
		c.view = p.open(out, standard("HBox"), state{"children": refs(c.input, c.button)})
	}
	return c
}

// reshape gives the control a new range or new options, and keeps its value if it can.
func (c *control) reshape(spec host.Control) {
	if spec.Start = c.Start; reflect.DeepEqual(spec, c.Control) {
		return
	}
	if c.Kind == host.Dropdown {
		c.value = float64(max(slices.Index(spec.Options, c.Options[int(c.value)]), 0))
	}
	c.Control = spec
	c.value = c.nearest(c.value)
	c.input.set(c.attributes())
	if c.button != nil {
		c.button.set(state{"min": c.Min, "max": c.Max})
	}
}

// accept takes a value from the front end, and reports whether it is a new one.
func (c *control) accept(s state) bool {
	key, held := c.wire()
	var value float64
	switch sent := s[key].(type) {
	case float64:
		value = sent
	case bool:
		if sent {
			value = 1
		}
	default:
		return false
	}
	if reflect.TypeOf(s[key]) != reflect.TypeOf(held) {
		return false
	}
	previous := c.value
	c.value = c.nearest(value)
	c.input.echo(key, s[key])
	if _, held = c.wire(); math.Abs(c.value-value) > 1e-9*math.Abs(value) {
		c.input.set(state{key: held})
	}
	return c.value != previous
}

// nearest returns the value closest to v that the control can hold. A browser's
// arithmetic gives 0.30000000000000004 where the user sees 0.3.
func (c *control) nearest(v float64) float64 {
	if c.Kind == host.FloatSlider || c.Kind == host.LogSlider {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 14, 64), 64) // ±Inf at the very end of the range
	} else {
		v = math.Round(v)
	}
	return min(max(v, c.Min), c.Max)
}

// wire returns the attribute that holds the value, and the value as the front end holds it.
func (c *control) wire() (key string, value any) {
	switch c.Kind {
	case host.Dropdown:
		return "index", c.value
	case host.Checkbox:
		return "value", c.value == 1
	}
	return "value", c.value
}

// attributes returns the range and the value.
func (c *control) attributes() state {
	var s state
	switch c.Kind {
	case host.FloatSlider:
		// A power of ten keeps the values round, with 100 to 1,000 of them.
		step := math.Pow10(max(int(math.Floor(math.Log10(c.Max-c.Min)+1e-9))-2, -323))
		digits := 1 + int(math.Log10(max(-c.Min, c.Max, step)/step))
		s = state{"min": c.Min, "max": c.Max, "step": step, "readout_format": fmt.Sprintf(".%d~g", max(digits, 4))}
	case host.LogSlider:
		lo, hi := math.Log10(c.Min), math.Log10(c.Max)
		s = state{"base": 10, "min": lo, "max": hi, "step": (hi - lo) / 200, "readout_format": ".4~g"}
	case host.IntSlider, host.Play:
		s = state{"min": c.Min, "max": c.Max, "step": 1, "disabled": c.Min == c.Max}
	case host.Dropdown:
		s = state{"_options_labels": c.Options}
	case host.Checkbox:
		s = state{"indent": false}
	}
	key, value := c.wire()
	s[key] = value
	return s
}

// String gives the name and the value.
func (c *control) String() string {
	switch c.Kind {
	case host.Dropdown:
		return c.Name + " = " + c.Options[int(c.value)]
	case host.Checkbox:
		return fmt.Sprintf("%s = %t", c.Name, c.value == 1)
	case host.IntSlider, host.Play:
		return fmt.Sprintf("%s = %.0f", c.Name, c.value)
	}
	return fmt.Sprintf("%s = %.6g", c.Name, c.value)
}
