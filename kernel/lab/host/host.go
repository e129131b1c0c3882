// Package host connects package lab to the kernel that runs it. It is apart from
// lab so that cells do not see it.
package host

import (
	"context"
	"io"
	"sync/atomic"
)

// A Kernel is what package lab needs of the kernel.
type Kernel interface {
	// Context returns the context of the calling cell.
	Context() context.Context
	// Fail ends the calling cell with an error. It does not return.
	Fail(err error)
	// Stderr returns the cell's standard error.
	Stderr() io.Writer
	// Display shows a value of a cell. A non-empty id names it for Update.
	Display(id string, value any)
	// Update replaces the value that is shown under an id.
	Update(id string, value any)
	// Clear clears the cell's output when more arrives.
	Clear()
	// Interact shows the value of draw beneath the controls that it asks for,
	// and calls it again whenever one of them changes. Asking for a control
	// gives its value.
	Interact(draw func(ask func(Control) float64) any)
	// Packages returns the paths that cells can import.
	Packages() []string
}

// A Progress is a value that displays as a progress bar, or as nothing once it
// is done.
type Progress struct {
	Stage    string
	Fraction float64
	Done     bool
}

// ProgressMIME marks the display of a Progress.
const ProgressMIME = "application/vnd.metrolab.progress+json"

var current atomic.Pointer[Kernel]

// Set names the kernel of this process.
func Set(k Kernel) { current.Store(&k) }

// Get returns the kernel of this process.
func Get() Kernel {
	k := current.Load()
	if k == nil {
		panic("lab: no kernel is running; outside a notebook, use package metro")
	}
	return *k
}
