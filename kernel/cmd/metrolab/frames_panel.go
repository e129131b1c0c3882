package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"metrolab/kernel/runner"
	"metrolab/notebooks/compare"
	"metrolab/notebooks/page"
	"metrolab/notebooks/panel"
)

const (
	megabyte      = 1_000_000
	mostMegabytes = 400 // Browsers hold no string of much more.
)

// A budget is what the frames of one page may take.
type budget struct {
	size int // in bytes
	each int // the most of that for one panel
	time time.Duration
}

// defaultBudget keeps a page small enough to mail.
var defaultBudget = budget{size: 18 * megabyte, each: 8 * megabyte, time: 2 * time.Minute}

func (b *budget) setSize(text string) error {
	size, err := strconv.ParseFloat(strings.TrimSuffix(text, "MB"), 64)
	if err != nil || !(0 <= size && size <= mostMegabytes) {
		return fmt.Errorf("give megabytes from 0 to %d", mostMegabytes)
	}
	b.size, b.each = int(size*megabyte), int(size*megabyte)
	return nil
}

var (
	errDiffers = errors.New("a second run gave another result; if it is random, seed the generator")
	errChanged = errors.New("its cell goes on to change what the function uses")
)

// A subject is a panel of the finished notebook that is to get frames.
type subject struct {
	*runner.Panel // of the first run

	album *page.Album
	lack  error // why frames are missing, or nil
}

// weight is the subject's claim on the page's size. Text and tables need little.
func (s *subject) weight() int {
	if _, ok := s.Output.Picture(); ok {
		return 20
	}
	return 1
}

// draw makes the album from p, which is the subject's own panel or its like in a later run, unless
// that gives another picture than the saved one. An error means that the kernel is of no more use.
func (s *subject) draw(p *runner.Panel, share budget, progress func(calls int)) (lost error) {
	start, calls, patience := time.Now(), 0, share.time
	call := func(settings []panel.Setting) (panel.Frame, error) {
		calls++
		progress(calls)
		left := share.time - time.Since(start)
		frame, err := p.Call(settings, min(left, patience))
		switch {
		case !errors.Is(err, runner.ErrLate):
			lost = err
		case patience < left:
			return frame, fmt.Errorf("%w, %.2g s, which grows with --frames-time", page.ErrSlow, patience.Seconds())
		}
		return frame, err
	}
	if s.lack = agree(s.First, p.First, call); s.lack != nil {
		return lost
	}
	// A setting at which the function never ends must leave time for the others.
	patience = max(share.time/8, 10*time.Since(start))
	s.album, s.lack = page.Draw(s.First, share.size, call)
	if lost == nil { // A variable or a file that holds the function's latest result gets the saved one back.
		share.time += time.Since(start) + patience
		_, _ = call(page.SettingsOf(s.First))
	}
	return lost
}

// agree checks that a run has made the saved panel, and that its function still gives that.
func agree(saved, first panel.Frame, call func([]panel.Setting) (panel.Frame, error)) error {
	if !compare.SameValue(saved, first) {
		return errDiffers
	}
	second, err := call(page.SettingsOf(saved))
	if err != nil || compare.SameValue(saved, second) {
		return err
	}
	// A function that draws on a generator outside it never repeats itself, and any of its results is right.
	third, err := call(page.SettingsOf(saved))
	if err == nil && compare.SameValue(second, third) {
		return errChanged
	}
	return err
}

// String says what the page has for the panel, and what it lacks.
func (s *subject) String() string {
	var why string
	switch {
	case s.lack == nil:
	case errors.Is(s.lack, page.ErrSize):
		why = "more need a larger --frames"
	case errors.Is(s.lack, runner.ErrLate):
		why = "more need a longer --frames-time"
	default:
		why = s.lack.Error()
	}
	remarks := []string{"only the saved frame"}
	if a := s.album; a != nil && a.Len() > 1 {
		remarks[0] = fmt.Sprintf("%d frames, %.1f MB", a.Len(), float64(a.Size)/megabyte)
		if fixed := a.Fixed(); fixed != nil {
			remarks = append(remarks, "fixed: "+strings.Join(fixed, ", "))
		}
	}
	if s.album != nil && s.album.Failed > 0 {
		remarks = append(remarks, fmt.Sprintf("the function failed at %d of the settings, first at %s", s.album.Failed, s.album.Failure))
	}
	if why != "" {
		remarks = append(remarks, why)
	}
	return strings.Join(remarks, "; ")
}
