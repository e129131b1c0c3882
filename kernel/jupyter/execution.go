package jupyter

import "context"

// A Request is code that a [Client] asks a kernel to execute.
type Request struct {
	Code string
	// Silent asks for no output, no history and no new execution count.
	Silent bool
	// Input answers the kernel's requests for a line. If it is nil, the
	// kernel is told that no input is available.
	Input func(ctx context.Context, prompt string, password bool) (string, error)
}

// A Reply is the outcome of a [Request].
type Reply struct {
	// Count is the cell's execution count.
	Count int
	// Error is the failure of the cell, or nil. A cell that the kernel skipped
	// because an earlier one failed has an error named "Aborted".
	Error *Error
	// Pages holds what the cell sent to the pager.
	Pages []Bundle
}

// EventKind is the type of an output's message. The first four are also the
// output types of a notebook file.
type EventKind string

// The kinds of [Event], with the fields that each sets.
const (
	StreamEvent  EventKind = "stream"              // Stream, Text
	DisplayEvent EventKind = "display_data"        // Bundle, DisplayID
	ResultEvent  EventKind = "execute_result"      // Bundle, Count
	ErrorEvent   EventKind = "error"               // Error
	UpdateEvent  EventKind = "update_display_data" // Bundle, DisplayID
	ClearEvent   EventKind = "clear_output"        // Wait
)

// An Event is one output of a cell.
type Event struct {
	Kind      EventKind
	Stream    string // "stdout" or "stderr"
	Text      string
	Bundle    Bundle
	DisplayID string
	Count     int
	Error     *Error
	Wait      bool // clear only when the next output arrives
}
