package jupyter

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"
)

const (
	// chunkSize bounds the text of one message, and so the time that its
	// sender is held up.
	chunkSize = 32 << 10
	// tailDelay is the silence after which a goroutine that outlived its cell
	// is taken to have finished printing.
	tailDelay = time.Second
)

type streamContent struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A stream is the stdout or stderr of an output, whose mutex guards it.
type stream struct {
	out     *output
	name    string
	partial []byte // the start of a character whose rest is yet to be written
	tail    []byte // the latest text, once the output has been cut
}

func (s *stream) Write(p []byte) (int, error) {
	o, size := s.out, len(p)
	if o.silent {
		return size, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(s.partial) > 0 {
		p = append(s.partial, p...)
	}
	whole := wholeRunes(p)
	p, s.partial = p[:whole], append([]byte(nil), p[whole:]...)

	// A huge write takes seconds to publish, so an interrupt ends it.
	before := o.ctx.Err() != nil
	for len(p) > 0 {
		p = p[s.print(p):]
		if !before && o.ctx.Err() != nil && !o.shown.textCut && len(p) > chunkSize {
			break
		}
	}
	return size, nil
}

// abandonRune prints a character that was never completed, as invalid text.
func (s *stream) abandonRune() {
	for len(s.partial) > 0 {
		s.partial = s.partial[s.print(s.partial):]
	}
}

// print takes some of p, which is not empty, and returns how much.
func (s *stream) print(p []byte) int {
	o, limits := s.out, &s.out.server.limits
	if o.last != s && !o.shown.textCut {
		o.flush()
		o.last = s
		o.shown.outputs++
	}
	if !o.shown.textCut && (o.shown.text >= limits.cellText || o.shown.outputs > limits.cellOutputs) {
		o.shown.textCut = true
		o.flush()
		o.notify("Output was cut here: a cell may print %d MiB in %d outputs. Its last lines follow when it ends. Write longer output to a file.",
			limits.cellText>>20, limits.cellOutputs)
	}
	if o.shown.textCut {
		s.keep(p)
		return len(p)
	}

	if room := min(chunkSize-len(o.pending), limits.cellText-o.shown.text) + utf8.UTFMax; len(p) > room {
		p = p[:wholeRunes(p[:room])]
	}
	if len(o.pending) == 0 {
		o.server.unflushed.Store(o, nil)
		o.after(&o.flushTimer, limits.coalesce, (*output).flush)
	}
	o.pending = append(o.pending, p...)
	o.shown.text += len(p)
	if len(o.pending) >= chunkSize {
		o.flush()
	}
	return len(p)
}

// keep adds p to the tail, which stays within a few times its limit.
func (s *stream) keep(p []byte) {
	o, limit := s.out, s.out.server.limits.tail
	if o.shown.tailsShown {
		return
	}
	s.tail = append(s.tail, p[max(0, len(p)-2*limit):]...)
	if extra := len(s.tail) - 2*limit; extra > limit {
		s.tail = s.tail[:copy(s.tail, s.tail[extra:])]
	}
	o.awaitSilence()
}

// awaitSilence has the tails shown once a goroutine that outlived its cell has paused.
func (o *output) awaitSilence() {
	if isClosed(o.ended) && !o.shown.tailsShown {
		o.after(&o.tailTimer, tailDelay, (*output).showTails)
	}
}

// showTails publishes the end of the displays and of the text that were cut, once.
func (o *output) showTails() {
	for _, display := range o.shown.lastDisplays {
		o.publish(DisplayEvent, Encode(display))
		o.shown.lastDisplays, o.shown.tailsShown = nil, true
	}
	for _, s := range []*stream{&o.stdout, &o.stderr} {
		if len(s.tail) > 0 {
			o.publish(StreamEvent, Encode(streamContent{s.name, string(lastLines(s.tail, o.server.limits.tail))}))
			s.tail, o.shown.tailsShown = nil, true
		}
	}
}

// flush publishes the pending text.
func (o *output) flush() {
	if len(o.pending) > 0 {
		o.flushTimer.Stop()
		o.publish(StreamEvent, Encode(streamContent{o.last.name, string(o.pending)}))
		o.pending = nil
		o.server.unflushed.Delete(o)
	}
}

// notify shows a remark of the kernel's own, outside the cell's limits.
func (o *output) notify(format string, limit1, limit2 int) {
	o.publish(StreamEvent, Encode(streamContent{"stderr", "\n" + fmt.Sprintf(format, limit1, limit2) + "\n"}))
}

// after starts or restarts a timer that calls f with the mutex held.
func (o *output) after(timer **time.Timer, delay time.Duration, f func(*output)) {
	if *timer != nil {
		(*timer).Reset(delay)
		return
	}
	*timer = time.AfterFunc(delay, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		f(o)
	})
}

// wholeRunes returns the length of p without an unfinished character at its end.
func wholeRunes(p []byte) int {
	for i := len(p) - 1; i >= max(0, len(p)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(p[i]) && !utf8.FullRune(p[i:]) {
			return i
		}
	}
	return len(p)
}

// lastLines returns at most limit bytes from the end of text, starting at a
// line if there is one to start at, and otherwise at a character.
func lastLines(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if _, lines, _ := bytes.Cut(text, []byte("\n")); len(lines) > 0 {
		return lines
	}
	for i := 1; i < utf8.UTFMax && len(text) > 0 && !utf8.RuneStart(text[0]); i++ {
		text = text[1:]
	}
	return text
}
