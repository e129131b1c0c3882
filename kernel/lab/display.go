package lab

import (
	"github.com/google/uuid"

	"metrolab/kernel/lab/host"
)

// Markdown is text that displays formatted, with mathematics between dollar signs.
type Markdown string

// LaTeX is a formula, without dollar signs, that displays typeset.
type LaTeX string

// HTML is markup that displays as it is. Pass text that is not your own through
// html.EscapeString.
type HTML string

// A Displayer chooses its own display: what Display returns is shown in its
// place. That may be a figure, a metro.Table, [Markdown] or any other value.
type Displayer interface{ Display() any }

// Show displays each value, as if it were the last expression of a cell.
func Show(values ...any) {
	for _, v := range values {
		host.Get().Display("", v)
	}
}

// A Display is a place in the output whose value can be replaced.
type Display struct{ id string }

// Live shows a value, and returns its place.
func Live(value any) *Display {
	d := &Display{uuid.NewString()}
	host.Get().Display(d.id, value)
	return d
}

// Update replaces the value, also from a later cell. Updates that come faster
// than they can be seen are skipped, but never the last.
func (d *Display) Update(value any) { host.Get().Update(d.id, value) }

// String says how a display is used.
func (d *Display) String() string { return "a live display: keep it, and call its Update" }

// Clear clears the cell's output. It takes effect when the next output arrives,
// so a loop of Clear and Show does not flicker.
func Clear() { host.Get().Clear() }

// Packages returns the paths that cells can import.
func Packages() []string { return host.Get().Packages() }
