package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"metrolab/kernel/runner"
)

// A statusLine shows the progress of a run on the last line of a terminal. Where
// the standard error is not a terminal it shows nothing.
type statusLine struct {
	name  string
	start time.Time

	mu       sync.Mutex
	progress runner.Progress // zero while the line is hidden
	width    int             // of the text on the screen
	clock    *time.Timer     // nil if there is no terminal
}

func newStatusLine(name string) *statusLine {
	s := &statusLine{name: name, start: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.clock = time.AfterFunc(time.Second, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.draw()
		})
	}
	return s
}

func (s *statusLine) show(p runner.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.progress = p
	s.draw()
}

// hide frees the line for other text, until the next call of show.
func (s *statusLine) hide() { s.show(runner.Progress{}) }

// draw uses no escape sequences, which an old Windows console would print.
func (s *statusLine) draw() {
	if s.clock == nil {
		return
	}
	if s.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", s.width, "")
	}
	if s.width = 0; s.progress.Cell == 0 {
		s.clock.Stop()
		return
	}
	text := fmt.Sprintf("%s: cell %d of %d, %v  %s", s.name, s.progress.Cell, s.progress.Cells, time.Since(s.start).Round(time.Second), s.progress.Bar)
	line := []rune(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 1 {
		line = line[:min(len(line), columns-1)]
	}
	fmt.Fprint(os.Stderr, string(line))
	s.width = len(line)
	s.clock.Reset(time.Second)
}
