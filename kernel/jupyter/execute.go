package jupyter

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

type executeReply struct {
	outcome
	Count           int                   `json:"execution_count"`
	Payload         []payload             `json:"payload"`
	UserExpressions map[string]expression `json:"user_expressions"`
}

type payload struct {
	Source string                     `json:"source"`
	Data   map[string]json.RawMessage `json:"data"`
	Start  int                        `json:"start"`
}

// An expression is the value of a user expression, or its error.
type expression struct {
	outcome
	*Bundle
}

type resultContent struct {
	Bundle
	Count int `json:"execution_count"`
}

func (s *server) execute(ctx context.Context, r *request) (json.RawMessage, error) {
	reply := executeReply{Count: s.count, Payload: []payload{}, UserExpressions: map[string]expression{}}
	asked := executeRequest{StoreHistory: true, StopOnError: true}
	if err := decodeContent(r.message, &asked); err != nil {
		reply.outcome = outcomeOf(err)
		return Encode(reply), nil
	}
	if s.failure.aborts(r) {
		reply.Status = "aborted"
		return Encode(reply), nil
	}

	stored := asked.StoreHistory && !asked.Silent
	if stored {
		s.count++
		reply.Count = s.count
	}
	if !asked.Silent {
		s.iopub.announce(s.session.message("execute_input", r.message, Encode(struct {
			Code  string `json:"code"`
			Count int    `json:"execution_count"`
		}{asked.Code, s.count})))
	}

	result, pages, err := s.runCell(ctx, r, Cell{Code: asked.Code, Count: s.count, Silent: asked.Silent, ID: cellID(r)}, asked.AllowStdin)
	reply.outcome = outcomeOf(err)
	for _, page := range pages {
		reply.Payload = append(reply.Payload, payload{Source: "page", Data: page.wire().Data})
	}
	if stored {
		text, _ := result.Text("text/plain")
		s.history.add(historyEntry{line: s.count, input: asked.Code, output: text})
	}
	if err == nil {
		for _, name := range slices.Sorted(maps.Keys(asked.UserExpressions)) {
			reply.UserExpressions[name] = s.evaluate(ctx, r, asked.UserExpressions[name])
		}
	} else if asked.StopOnError && !asked.Silent {
		// A client that runs several cells is still sending them when a quick
		// failure is ready. They must be queued by then, or they would run.
		time.Sleep(batchTime - time.Since(r.received))
		s.failure = &failure{request: r, at: time.Now()}
	}
	return Encode(reply), nil
}

// cellID returns the name that JupyterLab and VS Code give the cell of a request.
func cellID(r *request) string {
	var metadata struct {
		ID string `json:"cellId"`
	}
	_ = json.Unmarshal(r.metadata, &metadata) // it is optional
	return metadata.ID
}

// batchTime is how long a client may take to send the next cell of a batch.
const batchTime = 50 * time.Millisecond

// runCell executes a cell and, unless it is silent, shows its result or error
// after the rest of its output.
func (s *server) runCell(ctx context.Context, r *request, cell Cell, allowStdin bool) (result Bundle, pages []Bundle, err error) {
	out := s.newOutput(ctx, r, cell.Silent, allowStdin)
	err = s.recovering(func() (err error) {
		if result, err = s.lang.Execute(ctx, cell, out); err != nil {
			return err
		}
		return result.check()
	})
	if pages = out.end(); err == nil {
		err = out.cutError()
	}
	if err != nil {
		if failure := ErrorOf(err); !failure.Shown {
			out.conclude(ErrorEvent, Encode(failure))
		}
		return Bundle{}, pages, err
	}
	if !result.Empty() {
		out.conclude(ResultEvent, Encode(resultContent{result.wire(), cell.Count}))
	}
	return result, pages, nil
}

func (s *server) evaluate(ctx context.Context, r *request, code string) expression {
	value, _, err := s.runCell(ctx, r, Cell{Code: code, Count: s.count, Silent: true}, false)
	if err != nil {
		return expression{outcome: outcomeOf(err)}
	}
	return expression{succeeded, new(value.wire())}
}

// A failure is a cell that failed with stop_on_error, and the time just before
// its reply was sent.
type failure struct {
	request *request
	at      time.Time
}

// aborts reports whether r was sent before its sender could know of f.
//
// A cell can fail while the rest of a "Run All" is still on its way. Rather
// than wait for stragglers, it compares the gap between the dates of the two
// requests with the time that the failure took. Each is measured on one clock,
// so the clocks need not agree.
func (f *failure) aborts(r *request) bool {
	if f == nil {
		return false
	}
	if r.received.Before(f.at) {
		return true
	}
	// Browsers round dates to the millisecond. Whole seconds tell us nothing.
	if r.Session != f.request.Session || !strings.Contains(r.Date+f.request.Date, ".") {
		return false
	}
	first, err1 := time.Parse(time.RFC3339Nano, f.request.Date)
	second, err2 := time.Parse(time.RFC3339Nano, r.Date)
	gap := second.Sub(first)
	return err1 == nil && err2 == nil && gap > 0 && gap < f.at.Sub(f.request.received)-time.Millisecond
}
