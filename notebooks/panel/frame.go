package panel

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"metrolab/notebooks/ipynb"
)

const (
	// MIME is the type under which an output holds its [Frame].
	MIME = "application/vnd.metrolab.panel+json"
	// Version is that of the frames that are written.
	Version = 1
)

// A Frame is all that a panel shows at one moment.
type Frame struct {
	Version int `json:"version"`
	// Controls are those on show, in order.
	Controls []Control `json:"controls"`
	// Notes are what the latest call printed, showed and failed with.
	Notes []*ipynb.Output `json:"notes,omitempty"`
	// Stale reports that the latest call has failed or is still running. The rest of the frame is then
	// from the last call that completed, if any did.
	Stale bool `json:"stale,omitempty"`

	// Value is the function's value, or nil. In a stored frame its pictures are left out, since
	// the bundle around the frame holds them.
	Value *ipynb.Output `json:"value,omitempty"`
	// Caption gives the values of the controls that made Value, as text.
	Caption string `json:"caption"`
	// State is what it takes to make Value again.
	State State `json:"state"`
	// Regions are the plots in the picture, if Value is a figure.
	Regions []Region `json:"regions,omitempty"`
	// Clickable reports that a click on the picture does something.
	Clickable bool `json:"clickable,omitempty"`
}

// A State is what the user has changed in a panel. The zero State is the panel as its cell starts it.
type State struct {
	Place Place `json:"place,omitzero"`
	// Settings holds the controls that are not at their start, hidden ones too.
	Settings []Setting `json:"settings,omitempty"`
	// Looks holds the zooms and turns, by [Region.Key].
	Looks map[string]Look `json:"looks,omitempty"`
}

// A Place tells a panel from the others that its cell makes.
type Place struct {
	Index  int    `json:"index,omitempty"`  // among them all
	First  string `json:"first,omitempty"`  // the name of its first control
	Repeat int    `json:"repeat,omitempty"` // how many before it have the same
}

// A Setting is the value of one control.
type Setting struct {
	Key
	Value float64 `json:"value"`
	// In a State, Start is the start that the control had: a cell that now gives it another gets that one.
	Start float64 `json:"start"`
	// In a State, Option names the choice of a dropdown, which outlasts its index.
	Option string `json:"option,omitempty"`
}

// A Look is how a plot has been zoomed or turned. A zero range leaves its axis whole.
type Look struct {
	X         [2]float64 `json:"x,omitzero"`
	Y         [2]float64 `json:"y,omitzero"`
	Turned    bool       `json:"turned,omitempty"`
	Azimuth   float64    `json:"azimuth,omitempty"`
	Elevation float64    `json:"elevation,omitempty"`
}

// A Region maps part of a picture to the data of one plot.
type Region struct {
	// Plots with one key are zoomed and turned together.
	Key string `json:"key"`
	// The box is in CSS pixels from the top left of the picture.
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	X      Span    `json:"x"`
	Y      Span    `json:"y"`
	// A surface is turned where another plot is zoomed. Its angles are in degrees.
	Surface   bool    `json:"surface,omitempty"`
	Azimuth   float64 `json:"azimuth,omitempty"`
	Elevation float64 `json:"elevation,omitempty"`
}

// A Span is an axis as drawn. Min is at the left or the bottom.
type Span struct {
	Label string  `json:"label"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Log   bool    `json:"log,omitempty"`
	// Hidden marks an axis that measures nothing.
	Hidden bool `json:"hidden,omitempty"`
}

// Output returns the display that holds the frame.
func (f Frame) Output() *ipynb.Output {
	out := &ipynb.Output{Type: ipynb.DisplayData, Data: f.fallback(), Metadata: ipynb.Object{}}
	if f.Value != nil {
		rest := &ipynb.Output{Type: ipynb.DisplayData, Data: ipynb.Bundle{}, Metadata: f.Value.Metadata}
		for mime, form := range f.Value.Data {
			if isPicture(mime) {
				out.Data[mime] = form
			} else {
				rest.Data[mime] = form
			}
		}
		maps.Copy(out.Metadata, f.Value.Metadata)
		f.Value = rest
	}
	if f.Version = Version; f.Controls == nil {
		f.Controls = []Control{}
	}
	out.Data[MIME] = encode(f)
	return out
}

// Read returns the frame that an output holds, with its pictures back in its value, or nil if it holds none.
func Read(out *ipynb.Output) (*Frame, error) {
	stored, ok := out.Data[MIME]
	if !ok {
		return nil, nil
	}
	var head struct{ Version int }
	if json.Unmarshal(stored, &head) == nil && head.Version > Version {
		return nil, fmt.Errorf("its controls were saved in format %d, and this metrolab reads up to %d: upgrade it, or clear the cell's output", head.Version, Version)
	}
	f := new(Frame)
	err := json.Unmarshal(stored, f)
	if err == nil {
		err = f.check()
	}
	if err != nil {
		return nil, fmt.Errorf("its saved controls are damaged (%w): clear the cell's output", err)
	}
	for mime, form := range out.Data {
		if isPicture(mime) && f.Value != nil {
			f.Value.Data[mime] = form
		}
	}
	return f, nil
}

// check rejects what JSON allows and the rest of the package does not.
func (f *Frame) check() error {
	for i, note := range f.Notes {
		if note == nil {
			return fmt.Errorf("note %d is null", i+1)
		}
	}
	if f.Value != nil && f.Value.Data == nil {
		return fmt.Errorf("the value is a %s with no data", f.Value.Type)
	}
	return nil
}

func isPicture(mime string) bool { return strings.HasPrefix(mime, "image/") }

// encode marshals a value that is known to hold only finite numbers and valid JSON.
func encode[T any](v T) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic("panel: " + err.Error())
	}
	return data
}
