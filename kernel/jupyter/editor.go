package jupyter

import (
	"context"
	"encoding/json"
	"unicode/utf8"
)

// An editorRequest asks about code that is being written.
type editorRequest struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"` // in code points
	Detail int    `json:"detail_level"`
}

// offset returns the cursor as a byte offset within the code.
func (e editorRequest) offset() int {
	if e.Cursor != nil {
		points := 0
		for offset := range e.Code {
			if points >= *e.Cursor {
				return offset
			}
			points++
		}
	}
	return len(e.Code)
}

// position converts a byte offset to code points.
func (e editorRequest) position(offset int) int {
	return utf8.RuneCountInString(e.Code[:max(0, min(offset, len(e.Code)))])
}

// A typedMatch is how JupyterLab learns the kind and signature of a match.
type typedMatch struct {
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Text      string `json:"text"`
	Kind      string `json:"type,omitempty"`
	Signature string `json:"signature,omitempty"`
}

func (s *server) complete(ctx context.Context, r *request) (json.RawMessage, error) {
	var asked editorRequest
	if err := decodeContent(r.message, &asked); err != nil {
		return nil, err
	}
	cursor := asked.offset()
	c := s.lang.Complete(ctx, asked.Code, cursor)
	if len(c.Matches) == 0 {
		c.Start, c.End = cursor, cursor
	}
	start, end := asked.position(c.Start), asked.position(c.End)
	texts, typed := []string{}, []typedMatch{}
	for _, m := range c.Matches {
		texts = append(texts, m.Text)
		typed = append(typed, typedMatch{start, end, m.Text, m.Kind, m.Signature})
	}
	return Encode(struct {
		outcome
		Matches  []string                `json:"matches"`
		Start    int                     `json:"cursor_start"`
		End      int                     `json:"cursor_end"`
		Metadata map[string][]typedMatch `json:"metadata"`
	}{succeeded, texts, start, end, map[string][]typedMatch{"_jupyter_types_experimental": typed}}), nil
}

func (s *server) inspect(ctx context.Context, r *request) (json.RawMessage, error) {
	var asked editorRequest
	if err := decodeContent(r.message, &asked); err != nil {
		return nil, err
	}
	b := s.lang.Inspect(ctx, asked.Code, asked.offset(), asked.Detail)
	if err := b.check(); err != nil {
		return nil, err
	}
	return Encode(struct {
		outcome
		Bundle
		Found bool `json:"found"`
	}{succeeded, b.wire(), !b.Empty()}), nil
}

func (s *server) isComplete(_ context.Context, r *request) (json.RawMessage, error) {
	var asked editorRequest
	if err := decodeContent(r.message, &asked); err != nil {
		return nil, err
	}
	status, indent := s.lang.IsComplete(asked.Code)
	content := map[string]string{"status": string(status)}
	if status == Incomplete {
		content["indent"] = indent
	}
	return Encode(content), nil
}
