package standard

import (
	"math"
	"reflect"
	"strconv"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/panel"
)

var controlClasses = map[panel.Kind]class{
	panel.Slider:    builtIn("FloatSlider"),
	panel.LogSlider: builtIn("FloatLogSlider"),
	panel.IntSlider: builtIn("IntSlider"),
	panel.Play:      builtIn("IntSlider"),
	panel.Dropdown:  builtIn("Dropdown"),
	panel.Checkbox:  builtIn("Checkbox"),
	panel.Number:    builtIn("FloatText"),
}

const playInterval = 100 // milliseconds

// A control is the widgets that hold one number. Its view's lock guards it.
type control struct {
	panel.Control

	input  *model // has the name, and holds the value
	box    *model // beside a slider that can only stand on its steps, for the exact value
	button *model // of a Play, linked to input in the front end
	view   *model // input, or a box around the two
}

func (v *View) newControl(out jupyter.Output, spec panel.Control) *control {
	c := &control{Control: spec}
	attributes := c.attributes()
	attributes["description"], attributes["style"] = spec.Name, v.labelStyle.ref()
	c.input = v.open(out, controlClasses[spec.Kind], attributes)
	c.input.changed = func(s state) []panel.Setting { return c.accept(c.input, s) }
	c.view = c.input
	switch spec.Kind {
	case panel.Slider, panel.LogSlider:
		c.box = v.open(out, builtIn("FloatText"), state{"value": c.Value, "layout": v.narrow.ref()})
		c.box.changed = func(s state) []panel.Setting { return c.accept(c.box, s) }
		c.view = v.open(out, builtIn("HBox"), state{"children": refs(c.input, c.box)})
	case panel.Play:
		// A count that is not null asks the front end to keep it.
		c.button = v.open(out, builtIn("Play"), state{"min": c.Min, "max": c.Max, "value": c.Value, "interval": playInterval, "playing": false, "_view_count": 0})
		c.button.changed = c.watchButton
		v.open(out, linkClass, state{"source": []string{c.input.ref(), "value"}, "target": []string{c.button.ref(), "value"}})
		c.view = v.open(out, builtIn("HBox"), state{"children": refs(c.input, c.button)})
	}
	return c
}

// watchButton stops a play button that has left the page.
func (c *control) watchButton(s state) []panel.Setting {
	if playing, ok := s["playing"].(bool); ok {
		c.button.echo("playing", playing)
	}
	if s["_view_count"] == 0.0 {
		c.stop()
	}
	return nil
}

func (c *control) stop() {
	if c.button != nil {
		c.button.set(state{"playing": false})
	}
}

// reshape gives the widgets a new range, new options or a new value.
func (c *control) reshape(spec panel.Control) {
	if spec.Start = c.Start; reflect.DeepEqual(spec, c.Control) {
		return
	}
	c.Control = spec
	c.input.set(c.attributes())
	if c.box != nil {
		c.box.set(state{"value": c.Value})
	}
	if c.button != nil {
		c.button.set(state{"min": c.Min, "max": c.Max})
	}
}

// accept takes a value from one of the control's widgets.
func (c *control) accept(from *model, s state) []panel.Setting {
	key, held := c.wire()
	if reflect.TypeOf(s[key]) != reflect.TypeOf(held) {
		return nil
	}
	sent, _ := s[key].(float64)
	if s[key] == true {
		sent = 1
	}
	from.echo(key, s[key])
	value := sent
	if c.box != nil && from == c.input {
		if c.isRounding(sent) {
			return nil
		}
		// A browser's arithmetic gives 0.30000000000000004 where the user sees 0.3.
		value, _ = strconv.ParseFloat(strconv.FormatFloat(sent, 'g', 14, 64), 64) // ±Inf at the very end of the range
	}
	c.Value = c.Nearest(value)
	_, held = c.wire()
	for _, m := range []*model{c.input, c.box} {
		if m != nil && (m != from || math.Abs(c.Value-sent) > 1e-9*math.Abs(sent)) {
			m.set(state{key: held})
		}
	}
	return []panel.Setting{{Key: c.Key(), Value: c.Value}}
}

// isRounding reports whether a slider has only moved to the step that is nearest to the value, as it does by itself.
func (c *control) isRounding(sent float64) bool {
	lo, _, step := c.scale()
	steps := func(v float64) float64 {
		if c.Kind == panel.LogSlider {
			v = math.Log10(v)
		}
		return (v - lo) / step
	}
	const slack = 1e-3
	at := steps(sent)
	return math.Abs(at-math.Round(at)) < slack && math.Abs(at-steps(c.Value)) < 0.5+slack
}

// scale returns the ends and the step of a slider, which for a logarithmic one are exponents.
func (c *control) scale() (lo, hi, step float64) {
	if c.Kind == panel.LogSlider {
		lo, hi = math.Log10(c.Min), math.Log10(c.Max)
		return lo, hi, (hi - lo) / 200
	}
	// A power of ten keeps the values round, with 100 to 1,000 of them.
	return c.Min, c.Max, math.Pow10(max(int(math.Floor(math.Log10(c.Max-c.Min)+1e-9))-2, -323))
}

// wire returns the attribute that holds the value, and the value as the front end holds it.
func (c *control) wire() (key string, value any) {
	switch c.Kind {
	case panel.Dropdown:
		return "index", c.Value
	case panel.Checkbox:
		return "value", c.Value == 1
	}
	return "value", c.Value
}

// attributes returns the range and the value.
func (c *control) attributes() state {
	s := state{}
	switch c.Kind {
	case panel.Slider, panel.LogSlider:
		lo, hi, step := c.scale()
		s = state{"min": lo, "max": hi, "step": step, "readout": false}
	case panel.IntSlider, panel.Play:
		s = state{"min": c.Min, "max": c.Max, "step": 1, "disabled": c.Min == c.Max}
	case panel.Dropdown:
		s = state{"_options_labels": c.Options}
	case panel.Checkbox:
		s = state{"indent": false}
	}
	key, value := c.wire()
	s[key] = value
	return s
}
