package page

import (
	"container/heap"
	"slices"
	"sort"

	"metrolab/notebooks/panel"
)

// A plan says which frame of a panel to draw next.
//
// Which controls a function asks for, and their ranges, can depend only on those that it has asked for
// before. So the frames form a tree. The saved frame is its root, and a child moves one more control, which
// comes after all that its parent has moved. Each combination of values is in the tree once, and a frame's
// children are known when it has been drawn. The plan is a heap of those that are known and not yet drawn.
type plan struct {
	saved   []panel.Setting
	shown   map[panel.Key]bool // in some frame so far
	waiting []*wish
	wishes  int // made so far
}

// A wish is a frame that could be drawn.
type wish struct {
	moves   []panel.Control // that differ from the saved frame
	last    int             // the place among the controls of the last that is moved
	choices int             // how many of those are choices, and not sweeps
	level   int             // the finest that a sweep is at
	rank    [5]int          // the least comes first
}

// The stages of a plan, in order.
const (
	everyControl = iota // each control of the saved frame alone, a sweep at its coarsest level
	choicePairs         // of the earliest controls first, such as the explorer's view and mode
	mainSweeps          // hidden controls coarsely, then play buttons and the first slider of the saved frame
	moreChoices
	otherSweeps
	combinations // of sweeps with other controls
)

func newPlan(saved panel.Frame) *plan {
	p := &plan{saved: SettingsOf(saved), shown: map[panel.Key]bool{}}
	p.extend(&wish{last: -1}, saved.Controls)
	return p
}

// SettingsOf returns the settings that give a frame again: those of its controls, and of the hidden ones that were moved.
func SettingsOf(f panel.Frame) []panel.Setting { return override(f.State.Settings, f.Controls) }

// override returns the settings, with the values of some controls in place of any that they had.
func override(settings []panel.Setting, by []panel.Control) []panel.Setting {
	settings = slices.DeleteFunc(slices.Clone(settings), func(s panel.Setting) bool {
		return slices.ContainsFunc(by, func(c panel.Control) bool { return c.Key() == s.Key })
	})
	for _, c := range by {
		settings = append(settings, panel.Setting{Key: c.Key(), Value: c.Value, Option: c.Option()})
	}
	return settings
}

func (p *plan) next() *wish { return heap.Pop(p).(*wish) }

func (p *plan) settings(w *wish) []panel.Setting { return override(p.saved, w.moves) }

// extend adds the children of a frame that has been drawn, and has these controls.
func (p *plan) extend(parent *wish, controls []panel.Control) {
	firstSweep := slices.IndexFunc(controls, func(c panel.Control) bool { return !isChoice(c) && c.Kind != panel.Number })
	for i := parent.last + 1; i < len(controls); i++ {
		c := controls[i]
		// A control counts as moving alone in the first frame that shows it. A play button does so under
		// every choice, since two views of the explorer have one, and each is nothing without it.
		alone := !p.shown[c.Key()] || c.Kind == panel.Play && parent.choices == 1 && parent.sweeps() == 0
		main := c.Kind == panel.Play || i == firstSweep && parent.moves == nil
		p.shown[c.Key()] = true
		values := stops(c)
		for at, value := range values {
			if value == c.Value {
				continue
			}
			moved := c
			moved.Value = value
			w := &wish{moves: append(slices.Clip(parent.moves), moved), last: i, choices: parent.choices, level: parent.level}
			if isChoice(c) {
				w.choices++
			} else {
				w.level = max(w.level, level(at, len(values)))
			}
			p.wishes++
			w.rank = w.rankAs(alone, main, p.wishes)
			heap.Push(p, w)
		}
	}
	if kept := MaxCalls + 1; p.Len() > 10*kept { // The rest will never have their turn. A sorted list is a heap.
		sort.Sort(p)
		p.waiting = slices.Delete(p.waiting, kept, p.Len())
	}
}

func (w *wish) sweeps() int { return len(w.moves) - w.choices }

// rankAs returns the wish's stage, and its place in that. The serial number breaks ties.
func (w *wish) rankAs(alone, main bool, serial int) [5]int {
	switch sweeps := w.sweeps(); {
	case len(w.moves) == 1 && w.level == 0:
		return [5]int{everyControl, 0, 0, 0, serial}
	case sweeps == 0 && w.choices == 2:
		return [5]int{choicePairs, w.last, 0, 0, serial}
	case alone && (main || w.level == 0):
		return [5]int{mainSweeps, w.level, 0, 0, serial}
	case sweeps == 0:
		return [5]int{moreChoices, w.choices, w.last, 0, serial}
	case alone:
		return [5]int{otherSweeps, w.level, 0, 0, serial}
	default:
		return [5]int{combinations, sweeps, w.choices, w.level, serial}
	}
}

// These implement heap.Interface.

func (p *plan) Len() int      { return len(p.waiting) }
func (p *plan) Swap(i, j int) { p.waiting[i], p.waiting[j] = p.waiting[j], p.waiting[i] }
func (p *plan) Push(w any)    { p.waiting = append(p.waiting, w.(*wish)) }

func (p *plan) Less(i, j int) bool {
	return slices.Compare(p.waiting[i].rank[:], p.waiting[j].rank[:]) < 0
}

func (p *plan) Pop() any {
	last := p.waiting[len(p.waiting)-1]
	p.waiting = p.waiting[:len(p.waiting)-1]
	return last
}
