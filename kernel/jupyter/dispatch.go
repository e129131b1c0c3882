package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// A request is a message that the kernel has received.
type request struct {
	*message
	channel  channel
	identity string // of the sender
	received time.Time
}

// A route says how one type of request is served.
type route struct {
	// handle returns the content of the reply, or nil if the type has none.
	handle func(*server, context.Context, *request) (json.RawMessage, error)
	// control allows the request on the control channel, beside a running cell.
	control bool
	// interruptible lets an interrupt cancel the context.
	interruptible bool
}

var routes = map[string]route{
	"kernel_info_request": {handle: (*server).kernelInfo, control: true},
	"interrupt_request":   {handle: (*server).interruptRequest, control: true},
	"shutdown_request":    {handle: (*server).shutdownRequest, control: true},
	"execute_request":     {handle: (*server).execute, interruptible: true},
	"complete_request":    {handle: (*server).complete, interruptible: true},
	"inspect_request":     {handle: (*server).inspect, interruptible: true},
	"is_complete_request": {handle: (*server).isComplete},
	"history_request":     {handle: (*server).historyRequest},
	"comm_info_request":   {handle: (*server).commInfo},
	"comm_open":           {handle: (*server).commEvent, interruptible: true},
	"comm_msg":            {handle: (*server).commEvent, interruptible: true},
	"comm_close":          {handle: (*server).commEvent, interruptible: true},
}

// dispatch serves one request between busy and idle.
func (s *server) dispatch(ctx context.Context, r *request) {
	route, known := routes[r.Type]
	known = known && (route.control || r.channel == shellChannel)
	interruptible := known && route.interruptible
	if interruptible {
		// Before busy, so that a client which has seen busy can interrupt.
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		s.setCancel(cancel)
	}
	s.iopub.status("busy", r.message)

	var content json.RawMessage
	err := s.recovering(func() (err error) {
		if !known {
			return fmt.Errorf("this kernel does not serve %.80q on the %s channel", r.Type, r.channel)
		}
		content, err = route.handle(s, ctx, r)
		return err
	})
	if interruptible {
		s.setCancel(nil)
	}
	if name, ok := strings.CutSuffix(r.Type, "_request"); ok {
		if err != nil {
			content = Encode(outcomeOf(err))
		}
		s.reply(r, name+"_reply", content)
	} else if err != nil {
		s.log.Printf("dropped a message: %v", err)
	}

	s.iopub.status("idle", r.message)
	if r.Type == "shutdown_request" && err == nil {
		s.stop() // only now, or the sockets could close before the reply
	}
}

func (s *server) setCancel(cancel context.CancelCauseFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel = cancel
	if cancel != nil && isClosed(s.stopping) { // the shutdown's interrupt came too early
		cancel(ErrInterrupted)
	}
}

// reply answers r, unless its sender has gone.
func (s *server) reply(r *request, kind string, content json.RawMessage) {
	if to, _ := s.sockets[r.channel].find(r.identity); to != nil {
		m := s.session.message(kind, r.message, content)
		m.prefix = r.prefix
		to.post(pack(s.session.frames(m)))
	}
}

// recovering calls f and turns its panic into an error.
func (s *server) recovering(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			s.log.Printf("panic: %v\n%s", r, debug.Stack())
			err = &Error{Name: "InternalError", Value: fmt.Sprintf("%v (the kernel's log has the stack)", r)}
		}
	}()
	return f()
}

// An outcome is the part that all replies share.
type outcome struct {
	Status string `json:"status"`
	*Error
}

var succeeded = outcome{Status: "ok"}

func outcomeOf(err error) outcome {
	if err == nil {
		return succeeded
	}
	return outcome{Status: "error", Error: ErrorOf(err)}
}

// ErrorOf returns a failure in the form in which it is shown, which the caller may change.
func ErrorOf(err error) *Error {
	e := Error{Name: "Error", Value: err.Error()}
	if own, ok := errors.AsType[*Error](err); ok {
		e = *own
	} else if errors.Is(err, ErrInterrupted) || errors.Is(err, context.Canceled) {
		e.Name = "Interrupt"
	}
	if len(e.Traceback) == 0 {
		e.Traceback = []string{e.Error()}
	}
	return &e
}

func (s *server) kernelInfo(context.Context, *request) (json.RawMessage, error) {
	return Encode(struct {
		outcome
		Info
		ProtocolVersion   string   `json:"protocol_version"`
		Debugger          bool     `json:"debugger"`
		SupportedFeatures []string `json:"supported_features"`
	}{succeeded, s.info, protocolVersion, false, []string{}}), nil
}

func (s *server) interruptRequest(context.Context, *request) (json.RawMessage, error) {
	s.interrupt()
	return Encode(succeeded), nil
}

type shutdownContent struct {
	Restart bool `json:"restart"`
}

func (s *server) shutdownRequest(_ context.Context, r *request) (json.RawMessage, error) {
	var asked shutdownContent
	if err := decodeContent(r.message, &asked); err != nil {
		return nil, err
	}
	content := Encode(struct {
		outcome
		shutdownContent
	}{succeeded, asked})
	s.iopub.announce(s.session.message("shutdown_reply", r.message, content)) // for the other front ends
	return content, nil
}
