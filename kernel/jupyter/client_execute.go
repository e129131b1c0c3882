package jupyter

import (
	"context"
	"errors"
	"io"
)

// A Request is code that a [Client] asks a kernel to execute.
type Request struct {
	Code string
	// CellID, if not empty, names the cell, as JupyterLab does.
	CellID string
	// Silent asks for no output, no history and no new execution count.
	Silent bool
	// Late has the client keep, from now on, what is shown after a request has ended, as by
	// a goroutine. The next Execute reports that along with its own output.
	Late bool
	// Input answers the kernel's requests for a line, or returns io.EOF. If it
	// is nil, the kernel is told that no input is available.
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

// Execute runs code and returns when the kernel is idle again. It calls handle,
// which may be nil, with each output in order, on the calling goroutine. What
// the code prints after that is reported only with [Request.Late].
//
// A cell's failure is in the Reply. An error means that the kernel was lost,
// req.Input failed or ctx ended; the cell may then still be running, and
// [Client.Interrupt] stops it.
func (c *Client) Execute(ctx context.Context, req Request, handle func(Event)) (Reply, error) {
	if ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	c.mu.Lock()
	c.keepsLate = c.keepsLate || req.Late
	c.mu.Unlock()
	request := c.session.message("execute_request", nil, Encode(executeRequest{
		Code: req.Code, Silent: req.Silent, StoreHistory: !req.Silent,
		UserExpressions: map[string]string{}, AllowStdin: req.Input != nil, StopOnError: true,
	}))
	if req.CellID != "" {
		request.metadata = Encode(map[string]string{"cellId": req.CellID})
	}
	answers, end := c.start(shellChannel, request)
	defer end()

	var reply *message
	for idle := false; reply == nil || !idle; {
		// A dying kernel's last outputs may arrive after its shell has closed.
		lost := c.lost[iopubChannel]
		if idle {
			lost = c.lost[shellChannel]
		}
		var err error
		select {
		case reply = <-answers.replies:
		case m := <-answers.outputs:
			var ended bool
			ended, err = c.reportInOrder(m, handle)
			idle = idle || ended
		case m := <-answers.prompts:
			err = c.answer(ctx, m, req)
		case <-lost:
			err = ErrDisconnected
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
		if err != nil {
			return Reply{}, err
		}
	}
	return parseReply(reply)
}

// reportInOrder is [report], after the output of earlier requests that has arrived so far.
func (c *Client) reportInOrder(m *message, handle func(Event)) (idle bool, err error) {
	c.mu.Lock()
	late := c.late
	c.late = nil
	c.mu.Unlock()
	for _, m := range late {
		if _, err := report(m, handle); err != nil {
			return false, err
		}
	}
	return report(m, handle)
}

// report hands m to handle if it is an output, and tells whether it says idle.
func report(m *message, handle func(Event)) (idle bool, err error) {
	kind := EventKind(m.Type)
	switch kind {
	case StreamEvent, DisplayEvent, ResultEvent, ErrorEvent, UpdateEvent, ClearEvent, "status":
	default:
		return false, nil
	}
	var content struct {
		streamContent
		displayContent
		clearContent
		*Error
		Count int    `json:"execution_count"`
		State string `json:"execution_state"`
	}
	if err := decodeContent(m, &content); err != nil {
		return false, err
	}
	if kind != "status" && handle != nil {
		handle(Event{
			Kind: kind, Stream: content.streamContent.Name, Text: content.Text,
			Bundle: content.Bundle, DisplayID: content.Transient.DisplayID,
			Count: content.Count, Error: content.Error, Wait: content.Wait,
		})
	}
	return content.State == "idle", nil
}

// answer replies to an input_request. If there is no line to give, it ends the
// input, so that the kernel does not wait for ever.
func (c *Client) answer(ctx context.Context, m *message, req Request) error {
	var asked inputRequest
	line, err := endOfInput, decodeContent(m, &asked)
	if err == nil && req.Input != nil {
		if line, err = req.Input(ctx, asked.Prompt, asked.Password); err != nil {
			line = endOfInput
		}
	}
	c.send(stdinChannel, c.session.message("input_reply", m, Encode(inputReply{line})))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func parseReply(m *message) (Reply, error) {
	var content executeReply
	if err := decodeContent(m, &content); err != nil {
		return Reply{}, err
	}
	reply := Reply{Count: content.Count, Error: content.Error}
	if content.Status != succeeded.Status && reply.Error == nil {
		reply.Error = ErrorOf(&Error{Name: "Aborted", Value: "an earlier cell failed"})
	}
	for _, p := range content.Payload {
		if p.Source == "page" {
			reply.Pages = append(reply.Pages, Bundle{Data: p.Data})
		}
	}
	return reply, nil
}
