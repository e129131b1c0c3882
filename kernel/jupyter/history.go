package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// historySession numbers the only session: history ends with the kernel.
	historySession = 1
	// The oldest entries are forgotten beyond either of these.
	maxHistoryEntries = 10_000
	maxHistoryBytes   = 16 << 20
)

type historyEntry struct {
	line          int
	input, output string
}

// A history holds the most recent cells, oldest first.
type history struct {
	entries []historyEntry
	bytes   int
}

func (h *history) add(e historyEntry) {
	h.entries = append(h.entries, e)
	h.bytes += len(e.input) + len(e.output)
	for len(h.entries) > maxHistoryEntries || h.bytes > maxHistoryBytes && len(h.entries) > 1 {
		h.bytes -= len(h.entries[0].input) + len(h.entries[0].output)
		h.entries[0], h.entries = historyEntry{}, h.entries[1:]
	}
}

type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"` // range: 0 is the current one
	Start   int    `json:"start"`   // range
	Stop    int    `json:"stop"`    // range: exclusive, and 0 for no end
	N       *int   `json:"n"`       // tail and search
	Pattern string `json:"pattern"` // search: a glob with * and ?
	Unique  bool   `json:"unique"`  // search
}

func (h *history) find(q historyQuery) ([]historyEntry, error) {
	var keep func(historyEntry) bool
	switch q.Access {
	case "tail":
		keep = func(historyEntry) bool { return true }
	case "range":
		q.N = nil
		keep = func(e historyEntry) bool {
			return (q.Session == 0 || q.Session == historySession) && e.line >= q.Start && (q.Stop == 0 || e.line < q.Stop)
		}
	case "search":
		glob := strings.NewReplacer(`\*`, `.*`, `\?`, `.`, `\\`, `\\`).Replace(regexp.QuoteMeta(q.Pattern))
		pattern, err := regexp.Compile(`(?s)^` + glob + `$`)
		if err != nil {
			return nil, fmt.Errorf("cannot search the history for %.80q: %w", q.Pattern, err)
		}
		seen := map[string]bool{}
		keep = func(e historyEntry) bool {
			repeated := q.Unique && seen[e.input]
			seen[e.input] = true
			return !repeated && pattern.MatchString(e.input)
		}
	default:
		return nil, fmt.Errorf("hist_access_type %.80q is unknown: use tail, range or search", q.Access)
	}

	var found []historyEntry
	for _, e := range slices.Backward(h.entries) {
		if q.N != nil && len(found) >= *q.N {
			break
		}
		if keep(e) {
			found = append(found, e)
		}
	}
	slices.Reverse(found)
	return found, nil
}

func (s *server) historyRequest(_ context.Context, r *request) (json.RawMessage, error) {
	q := historyQuery{Access: "tail", Pattern: "*"}
	if err := decodeContent(r.message, &q); err != nil {
		return nil, err
	}
	entries, err := s.history.find(q)
	if err != nil {
		return nil, err
	}
	rows := make([][3]json.RawMessage, len(entries))
	for i, e := range entries {
		rows[i] = [3]json.RawMessage{Encode(historySession), Encode(e.line), Encode(e.input)}
		if q.Output {
			pair := [2]*string{&e.input, nil}
			if e.output != "" {
				pair[1] = &e.output
			}
			rows[i][2] = Encode(pair)
		}
	}
	return Encode(struct {
		outcome
		History [][3]json.RawMessage `json:"history"`
	}{succeeded, rows}), nil
}
