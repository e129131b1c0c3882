package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"metrolab/kernel/runner"
	"metrolab/notebooks/compare"
	"metrolab/notebooks/ipynb"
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

// defaultBudget has room for about a hundred pictures in each of three panels.
var defaultBudget = budget{size: 45 * megabyte, each: 15 * megabyte, time: 2 * time.Minute}

func (b *budget) setSize(text string) error {
	size, err := strconv.ParseFloat(strings.TrimSuffix(text, "MB"), 64)
	if err != nil || !(0 <= size && size <= mostMegabytes) {
		return fmt.Errorf("give megabytes from 0 to %d", mostMegabytes)
	}
	b.size, b.each = int(size*megabyte), int(size*megabyte)
	return nil
}

// A subject is a panel of the finished notebook that is to get frames.
type subject struct {
	cell, index int // as in runner.Panel
	output      *ipynb.Output
	saved       panel.Frame

	album *page.Album
	lack  error // why frames are missing, or nil
}

var (
	errDiffers = errors.New("a second run gave another result; if it is random, seed the generator")
	errChanged = errors.New("its cell goes on to change what the function uses")
	// errDisturbed asks for a new kernel, since drawing for earlier panels may have changed what this one uses.
	errDisturbed = errors.New("the function of an earlier control changes what it uses")
)

// A drawing gets frames from a second run of a notebook. The first run will not do: right after a
// panel's cell, its function could change what later cells read, and at the end, later cells may have
// changed what it reads.
type drawing struct {
	waiting []*subject
	left    budget
	report  func(runner.Progress)
	cells   int

	// Of the present kernel:
	disturbed bool          // a function has been called for a frame
	drawTime  time.Duration // spent on that
}

// drawFrames returns albums for the panels of a notebook that has run with these options, and
// a line about each. It fails only if ctx ends.
func drawFrames(ctx context.Context, nb *ipynb.Notebook, ran runner.Options, b budget) (map[*ipynb.Output]*page.Album, string, error) {
	subjects := subjectsOf(nb, ran.Checking)
	d := &drawing{waiting: slices.Clone(subjects), left: b, report: ran.Progress, cells: len(nb.Cells)}
	opts := runner.Options{
		Command: ran.Command, Kernelspec: ran.Kernelspec, Dir: ran.Dir, Checking: ran.Checking, Timeout: ran.Timeout, Panel: d.draw,
		Progress: func(p runner.Progress) {
			p.Bar = "again, for the page's controls"
			ran.Progress(p)
		},
	}
	for again := len(subjects) > 0; again; {
		again = d.run(ctx, nb, opts)
		if ctx.Err() != nil {
			return nil, "", context.Cause(ctx)
		}
	}
	albums := map[*ipynb.Output]*page.Album{}
	var lines strings.Builder
	for _, s := range subjects {
		albums[s.output] = s.album
		fmt.Fprintf(&lines, "Cell %d: %v\n", s.cell+1, s)
	}
	return albums, lines.String(), nil
}

func subjectsOf(nb *ipynb.Notebook, checking bool) (subjects []*subject) {
	for i, cell := range nb.Cells {
		index := 0
		for _, output := range cell.Outputs {
			frame, _ := panel.Read(output) // Only a skipped cell can hold one that cannot be read.
			if frame == nil || cell.IsSkipped(checking) {
				continue
			}
			if !frame.Stale && len(frame.Controls) > 0 {
				subjects = append(subjects, &subject{cell: i, index: index, output: output, saved: *frame, lack: errDiffers})
			}
			index++
		}
	}
	return subjects
}

// run executes a copy of the notebook, to its end so that the files which it writes are left as by
// any run. It reports whether a new kernel could get further, in the time that is left.
func (d *drawing) run(ctx context.Context, nb *ipynb.Notebook, opts runner.Options) (again bool) {
	d.disturbed, d.drawTime = false, 0
	start := time.Now()
	second, err := ipynb.Parse(nb.Encode())
	if err == nil {
		err = runner.Execute(ctx, second, opts)
	}
	if err == nil || len(d.waiting) == 0 {
		return false
	}
	if d.left.time -= time.Since(start) - d.drawTime; d.disturbed && d.left.time > 0 {
		return true
	}
	for _, s := range d.waiting {
		if s.lack = runner.ErrLate; !d.disturbed {
			s.lack = fmt.Errorf("a second run stopped: %w", err)
		}
	}
	return false
}

// draw is runner.Options.Panel. The panels that still wait share what is left equally.
func (d *drawing) draw(p *runner.Panel) error {
	i := slices.IndexFunc(d.waiting, func(s *subject) bool { return s.cell == p.Cell && s.index == p.Index })
	if i < 0 {
		return nil
	}
	s, start, wasDisturbed := d.waiting[i], time.Now(), d.disturbed
	share := budget{size: min(d.left.size/len(d.waiting), d.left.each), time: d.left.time / time.Duration(len(d.waiting))}
	calls := 0
	var lost error // the kernel
	call := func(settings []panel.Setting) (panel.Frame, error) {
		calls++
		d.disturbed = true
		d.report(runner.Progress{Cell: p.Cell + 1, Cells: d.cells, Bar: fmt.Sprint("frame ", calls)})
		frame, err := p.Call(settings, share.time-time.Since(start))
		if !errors.Is(err, runner.ErrLate) {
			lost = err
		}
		return frame, err
	}
	defer func() { d.left.time, d.drawTime = d.left.time-time.Since(start), d.drawTime+time.Since(start) }()

	s.lack = agree(s.saved, p.First, call)
	if wasDisturbed && (errors.Is(s.lack, errDiffers) || errors.Is(s.lack, errChanged)) {
		return errDisturbed
	}
	d.waiting = slices.Delete(d.waiting, i, i+1)
	if s.lack != nil {
		return lost
	}
	s.album, s.lack = page.Draw(s.saved, share.size, call)
	d.left.size -= s.album.Size
	if lost == nil { // A variable or a file that holds the function's latest result gets the saved one back.
		share.time += time.Since(start)
		_, _ = call(page.SettingsOf(s.saved))
	}
	return lost
}

// agree checks that the second run has made the panel that the first did, and that its function still gives that.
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
		remarks = append(remarks, fmt.Sprintf("the function failed at %d of the settings", s.album.Failed))
	}
	if why != "" {
		remarks = append(remarks, why)
	}
	return strings.Join(remarks, "; ")
}
