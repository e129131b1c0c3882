package host

// A ControlKind is the form of a control.
type ControlKind int

// The kinds of Control.
const (
	FloatSlider ControlKind = iota
	LogSlider
	IntSlider
	Play     // an IntSlider with a button that runs through it
	Dropdown // the value is the index of an option
	Checkbox // the value is 0 or 1
)

// A Control lets the user choose a number from Min to Max.
type Control struct {
	Kind            ControlKind
	Name            string
	Min, Max, Start float64
	Options         []string // of a Dropdown
}
