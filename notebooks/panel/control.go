package panel

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Kind is the form of a control.
type Kind string

// The kinds of [Control].
const (
	Slider    Kind = "slider"
	LogSlider Kind = "log"
	IntSlider Kind = "int"
	Play      Kind = "play"     // an IntSlider with a button that runs through it
	Dropdown  Kind = "dropdown" // the value is the index of an option
	Checkbox  Kind = "checkbox" // the value is 0 or 1
	Number    Kind = "number"   // a box to type in
)

// A Control lets the user choose a number from Min to Max. All its numbers are finite.
type Control struct {
	Kind    Kind     `json:"kind"`
	Name    string   `json:"name"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Start   float64  `json:"start"`
	Value   float64  `json:"value"`
	Options []string `json:"options,omitempty"` // of a Dropdown
}

// A Key tells a control from the others of its panel.
type Key struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
}

// Key returns the control's key.
func (c Control) Key() Key { return Key{c.Kind, c.Name} }

// Continuous reports whether the control holds more than whole numbers.
func (c Control) Continuous() bool {
	return c.Kind == Slider || c.Kind == LogSlider || c.Kind == Number
}

// Nearest returns the value closest to v that the control can hold.
func (c Control) Nearest(v float64) float64 {
	if !c.Continuous() {
		v = math.Round(v)
	}
	return min(max(v, c.Min), c.Max)
}

// Option returns the chosen option of a dropdown, or "".
func (c Control) Option() string {
	if c.Value >= 0 && c.Value < float64(len(c.Options)) {
		return c.Options[int(c.Value)]
	}
	return ""
}

// String gives the name and the value.
func (c Control) String() string {
	switch c.Kind {
	case Dropdown:
		return c.Name + " = " + c.Option()
	case Checkbox:
		return fmt.Sprintf("%s = %t", c.Name, c.Value == 1)
	case IntSlider, Play:
		return fmt.Sprintf("%s = %.0f", c.Name, c.Value)
	}
	// Six digits, or as many more as a narrow range far from 0 needs, or else all of a value that was typed.
	digits := 6
	if span := c.Max - c.Min; span > 0 && math.Abs(c.Value) > span {
		digits = min(digits+int(math.Log10(math.Abs(c.Value)/span)), 17)
	}
	if short, _ := strconv.ParseFloat(strconv.FormatFloat(c.Value, 'g', 12, 64), 64); short == c.Value {
		digits = max(digits, 12)
	}
	return fmt.Sprintf("%s = %.*g", c.Name, digits, c.Value)
}

// Caption gives the names and the values of controls.
func Caption(controls []Control) string {
	values := make([]string, len(controls))
	for i, control := range controls {
		values[i] = control.String()
	}
	return strings.Join(values, ", ")
}
