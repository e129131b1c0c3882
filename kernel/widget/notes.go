package widget

import (
	"slices"
	"strings"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// The limits on what one call shows beside its value.
const (
	maxNotes   = 100
	maxPrinted = 64 << 10
)

// A note is one output of a call.
type note struct {
	ipynb.Output
	id string // of a display that can be updated
}

func displayNote(id string, b jupyter.Bundle) note {
	return note{*displayOf(b), id}
}

func displayOf(b jupyter.Bundle) *ipynb.Output {
	if b.Empty() {
		b = jupyter.Text("")
	}
	return &ipynb.Output{Type: ipynb.DisplayData, Data: b.Data, Metadata: without(b.Metadata, panel.LinkKey)}
}

func (n note) isDisplay() bool  { return n.Type == ipynb.DisplayData }
func (n note) isProgress() bool { return n.Data[ipynb.ProgressMIME] != nil }

// blank reports a display with nothing in it, such as a progress bar that is done.
func (n note) blank() bool { return n.isDisplay() && n.PlainText() == "" }

// notes holds what a call has printed and shown, within the limits.
type notes struct {
	list    []note
	printed int
	cut     bool
}

func (ns *notes) print(stream string, text []byte) {
	kept := string(text[:min(len(text), maxPrinted-ns.printed)])
	ns.printed, ns.cut = ns.printed+len(kept), ns.cut || len(kept) < len(text)
	switch last := len(ns.list) - 1; {
	case kept == "":
	case last >= 0 && ns.list[last].Name == stream:
		ns.list[last].Text += kept
	default:
		ns.keep(note{Output: ipynb.Output{Type: ipynb.Stream, Name: stream, Text: kept}})
	}
}

// keep adds a note. Beyond the limit a display replaces the last note, since the last
// display may become the panel's value.
func (ns *notes) keep(n note) {
	if len(ns.list) >= maxNotes {
		ns.list = slices.DeleteFunc(ns.list, func(n note) bool { return n.blank() && !n.isProgress() })
	}
	if len(ns.list) < maxNotes {
		ns.list = append(ns.list, n)
		return
	}
	if ns.cut = true; n.isDisplay() && !n.isProgress() {
		ns.list[len(ns.list)-1] = n
	}
}

// update replaces the display with an id, and reports whether there is one.
func (ns *notes) update(id string, b jupyter.Bundle) bool {
	i := slices.IndexFunc(ns.list, func(n note) bool { return n.id == id })
	if i < 0 || id == "" {
		return false
	}
	ns.list[i] = displayNote(id, b)
	return true
}

// settle drops what only showed that the call was running.
func (ns *notes) settle() {
	ns.list = slices.DeleteFunc(ns.list, func(n note) bool { return n.blank() || n.isProgress() })
}

// takeValue removes what stands for a value of nil: the last display, or else all that was printed.
func (ns *notes) takeValue() (value *ipynb.Output, id string) {
	for i, n := range slices.Backward(ns.list) {
		if n.isDisplay() {
			ns.list = slices.Delete(ns.list, i, i+1)
			return &n.Output, n.id
		}
	}
	var text strings.Builder
	for _, n := range ns.list {
		text.WriteString(n.Text)
	}
	ns.list = nil
	return displayOf(jupyter.Text(strings.TrimRight(text.String(), "\n"))), ""
}

// outputs returns a copy of what there is to see.
func (ns *notes) outputs() (shown []*ipynb.Output) {
	for _, n := range ns.list {
		if !n.blank() {
			shown = append(shown, &n.Output)
		}
	}
	if ns.cut {
		shown = append(shown, &ipynb.Output{Type: ipynb.Stream, Name: "stderr", Text: "\nThe output was cut here: print or show less from a control's function."})
	}
	return shown
}
