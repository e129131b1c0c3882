package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"metrolab/kernel"
	"metrolab/kernel/runner"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/page"
)

// These end a later run.
var (
	errDisturbed = errors.New("the function of an earlier control changes what it uses")
	errDone      = errors.New("no later cell is needed")
)

// A drawing runs a notebook, and gets frames for its panels.
//
// The functions are called after the last cell, so that they cannot change what a cell shows. That will not do
// for one whose names or values a later cell has changed. It is called in another run, right after its own cell.
type drawing struct {
	nb       *ipynb.Notebook
	options  runner.Options
	left     budget
	announce func(string)

	subjects   []*subject
	waiting    []*subject // for another run
	influences []kernel.Influence

	// Of the present kernel:
	disturbed bool          // a function has been called for a frame
	drawTime  time.Duration // spent on that
}

// execute fails only as [runner.Execute] does in the first run, or if ctx ends.
func (d *drawing) execute(ctx context.Context) error {
	first := d.options
	first.Finished = d.drawAtEnd
	if err := runner.Execute(ctx, d.nb, first); err != nil {
		return err
	}
	for len(d.waiting) > 0 && ctx.Err() == nil {
		d.runAgain(ctx)
	}
	return context.Cause(ctx)
}

// results returns the albums, and a line about each.
func (d *drawing) results() (map[*ipynb.Output]*page.Album, string) {
	albums := map[*ipynb.Output]*page.Album{}
	var lines strings.Builder
	for _, s := range d.subjects {
		albums[s.Output] = s.album
		fmt.Fprintf(&lines, "Cell %d: %v\n", s.Cell+1, s)
	}
	return albums, lines.String()
}

// drawAtEnd is runner.Options.Finished. It goes backwards, so that no function is called before a later one that it could change.
func (d *drawing) drawAtEnd(panels []*runner.Panel) {
	for _, p := range panels {
		if !p.First.Stale && len(p.First.Controls) > 0 {
			d.subjects = append(d.subjects, &subject{Panel: p})
		}
	}
	if d.waiting = slices.Clone(d.subjects); d.waiting == nil {
		return
	}
	sources, last := make([]string, len(d.nb.Cells)), 0
	for i, cell := range d.nb.Cells {
		if d.options.Runs(cell) {
			sources[i], last = cell.Source, i
		}
	}
	d.influences = kernel.Influences(sources)

	var lost error
	for _, s := range slices.Backward(d.subjects) {
		switch influence := d.influences[s.Cell]; {
		case influence.ChangedBy > 0:
			s.lack = fmt.Errorf("cell %d may change %s, which cell %d uses", influence.ChangedBy+1, influence.What, s.Cell+1)
		case lost != nil:
			s.lack = errors.New("the function of a later control has ended the kernel")
		default:
			untouched := s.Cell == last && !d.disturbed
			if lost = d.draw(s, s.Panel); untouched || !errors.Is(s.lack, errChanged) {
				d.settle(s)
			} else {
				s.lack = fmt.Errorf("the function of cell %d no longer gives its saved result", s.Cell+1)
			}
		}
	}
}

// draw gives a subject its share of what is left for those that wait.
func (d *drawing) draw(s *subject, p *runner.Panel) (lost error) {
	start, weights := time.Now(), 0
	for _, other := range d.waiting {
		weights += other.weight()
	}
	share := budget{size: min(d.left.size/weights*s.weight(), d.left.each), time: d.left.time / time.Duration(len(d.waiting))}
	lost = s.draw(p, share, func(calls int) {
		d.options.Progress(runner.Progress{Cell: p.Cell + 1, Cells: len(d.nb.Cells), Bar: fmt.Sprint("frame ", calls)})
	})
	if s.album != nil {
		d.left.size -= s.album.Size
	}
	d.disturbed, d.left.time, d.drawTime = true, d.left.time-time.Since(start), d.drawTime+time.Since(start)
	return lost
}

func (d *drawing) settle(s *subject) {
	d.waiting = slices.DeleteFunc(d.waiting, func(other *subject) bool { return other == s })
}

// runAgain executes a copy of the notebook for the waiting subjects. It leaves some waiting only
// if it has settled others, and a new kernel could get further in the time that is left.
func (d *drawing) runAgain(ctx context.Context) {
	end := d.waiting[len(d.waiting)-1].Cell + 1
	// Stopping there could leave a file as an earlier cell writes it, in place of what a later one has.
	usesFiles := func(i kernel.Influence) bool { return i.Files }
	toEnd := slices.ContainsFunc(d.influences[:end], usesFiles) && slices.ContainsFunc(d.influences[end:], usesFiles)
	if toEnd {
		end = len(d.nb.Cells)
	}
	d.announce(fmt.Sprintf("Running again as far as cell %d, for the page's controls: %v. With --frames 0 no cell runs twice.", end, d.waiting[0].lack))

	d.disturbed, d.drawTime = false, 0
	start, ran := time.Now(), d.options
	second, err := ipynb.Parse(d.nb.Encode())
	if err == nil {
		err = runner.Execute(ctx, second, runner.Options{
			Command: ran.Command, Kernelspec: ran.Kernelspec, Dir: ran.Dir, Checking: ran.Checking, Timeout: ran.Timeout,
			Panel: func(p *runner.Panel) error { return d.drawAfterCell(p, toEnd) },
			Progress: func(p runner.Progress) {
				p.Bar = "again, for the page's controls"
				ran.Progress(p)
			},
		})
	}
	if err != nil && toEnd && ctx.Err() == nil {
		d.announce("That run stopped early, so the files that the notebook writes may not be in their final state.")
	}
	d.left.time -= time.Since(start) - d.drawTime
	var lack error
	switch {
	case err == nil:
		lack = errDiffers
	case !d.disturbed:
		lack = fmt.Errorf("a second run stopped: %w", err)
	case d.left.time <= 0:
		lack = runner.ErrLate
	default:
		return
	}
	for _, s := range d.waiting {
		s.lack = lack
	}
	d.waiting = nil
}

// drawAfterCell is runner.Options.Panel.
func (d *drawing) drawAfterCell(p *runner.Panel, toEnd bool) error {
	i := slices.IndexFunc(d.waiting, func(s *subject) bool { return s.Cell == p.Cell && s.Index == p.Index })
	if i < 0 {
		return nil
	}
	s, wasDisturbed := d.waiting[i], d.disturbed
	lost := d.draw(s, p)
	if wasDisturbed && (errors.Is(s.lack, errDiffers) || errors.Is(s.lack, errChanged)) {
		s.lack = errDisturbed
		return errDisturbed
	}
	if d.settle(s); lost == nil && len(d.waiting) == 0 && !toEnd {
		return errDone
	}
	return lost
}
