package widget

import (
	"math"
	"slices"

	"metrolab/notebooks/panel"
)

// settings holds the values of a panel's controls. The zero value has every control at its start.
type settings struct {
	controls []*panel.Control   // all that have been asked for, in the order of their first time
	saved    []panel.Setting    // of controls that have not
	exact    bool               // saved holds whatever the controls' starts are
	restart  map[panel.Key]bool // those that take their start when they are next asked for
	clicked  map[string]float64 // by name, until a call asks for the control
}

func (s *settings) find(key panel.Key) *panel.Control {
	for _, c := range s.controls {
		if c.Key() == key {
			return c
		}
	}
	return nil
}

// ask gives a control its latest range, start and options, and keeps its value if it can.
func (s *settings) ask(spec panel.Control) *panel.Control {
	spec.Start = spec.Nearest(spec.Start)
	spec.Value = spec.Start
	c := s.find(spec.Key())
	if c != nil {
		if !s.restart[c.Key()] {
			apply(&spec, settingOf(c))
		}
		delete(s.restart, c.Key())
		*c = spec
	} else {
		c = &spec
		s.controls = append(s.controls, c)
		s.restore(c)
	}
	if v, ok := s.clicked[c.Name]; ok {
		c.Value = c.Nearest(v)
		delete(s.clicked, c.Name)
	}
	return c
}

// restore gives a new control its saved value, unless the cell has been given another start since.
func (s *settings) restore(c *panel.Control) {
	i := slices.IndexFunc(s.saved, func(saved panel.Setting) bool { return saved.Key == c.Key() })
	if i < 0 {
		return
	}
	// A start that is computed may differ in its last digits on another machine.
	if saved := s.saved[i]; s.exact || math.Abs(c.Nearest(saved.Start)-c.Start) <= 1e-9*min(math.Abs(c.Start), c.Max-c.Min) {
		apply(c, saved)
	}
	s.saved = slices.Delete(slices.Clone(s.saved), i, i+1)
}

// set moves a control that has been asked for, and reports whether that changed it.
func (s *settings) set(to panel.Setting) bool {
	c := s.find(to.Key)
	if c == nil {
		return false
	}
	delete(s.restart, to.Key)
	delete(s.clicked, to.Name)
	before := c.Value
	apply(c, to)
	return c.Value != before
}

// reset puts every control at its start.
func (s *settings) reset() {
	*s = settings{controls: s.controls, restart: map[panel.Key]bool{}}
	for _, c := range s.controls {
		c.Value, s.restart[c.Key()] = c.Start, true
	}
}

// click records values by name, and reports whether there was any.
func (s *settings) click(values map[string]float64) (some bool) {
	for name, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if s.clicked == nil {
			s.clicked = map[string]float64{}
		}
		s.clicked[name], some = v, true
	}
	return some
}

// moved lists the controls that are not at their start.
func (s *settings) moved() (list []panel.Setting) {
	for _, c := range s.controls {
		if c.Value != c.Start {
			list = append(list, settingOf(c))
		}
	}
	return append(list, s.saved...)
}

func settingOf(c *panel.Control) panel.Setting {
	return panel.Setting{Key: c.Key(), Value: c.Value, Start: c.Start, Option: c.Option()}
}

// apply gives c the nearest value that it can hold. A dropdown that has lost the option stays as it is.
func apply(c *panel.Control, to panel.Setting) {
	next := *c
	next.Value = c.Nearest(to.Value)
	if c.Kind == panel.Dropdown && to.Option != "" && next.Option() != to.Option {
		next.Value = float64(slices.Index(c.Options, to.Option))
	}
	if next.Value >= c.Min {
		*c = next
	}
}
