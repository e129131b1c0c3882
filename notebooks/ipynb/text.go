package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// multiline is text that a file holds as one string or as a list of pieces.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var pieces []string
	if !bytes.HasPrefix(data, []byte(`"`)) && json.Unmarshal(data, &pieces) == nil { // A picture is slow to scan.
		*m = multiline(strings.Join(pieces, ""))
		return nil
	}
	if json.Unmarshal(data, (*string)(m)) != nil {
		return errors.New("not text")
	}
	return nil
}

// lineEnds are the characters at which Python's str.splitlines cuts, and so
// Jupyter.
const lineEnds = "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

// splitLines cuts text after each line end. The result is never nil.
func splitLines(text string) []string {
	lines := []string{}
	for text != "" {
		end := len(text)
		if i := strings.IndexAny(text, lineEnds); i >= 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			if strings.HasPrefix(text[i:], "\r\n") {
				size = 2
			}
			end = i + size
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

var terminalEscape = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)

// settle drops terminal escape sequences, and applies [overstrike].
func settle(text string) string { return overstrike(terminalEscape.ReplaceAllString(text, "")) }

// overstrike lets what follows a carriage return or a backspace overwrite its line.
func overstrike(text string) string {
	if !strings.ContainsAny(text, "\r\b") {
		return text
	}
	var shown []rune
	lineStart, cursor := 0, 0
	for _, r := range text {
		switch {
		case r == '\n':
			shown = append(shown, r)
			lineStart, cursor = len(shown), len(shown)
		case r == '\r':
			cursor = lineStart
		case r == '\b':
			cursor = max(lineStart, cursor-1)
		case cursor < len(shown):
			shown[cursor] = r
			cursor++
		default:
			shown = append(shown, r)
			cursor++
		}
	}
	return string(shown)
}
