package kernel

import (
	"fmt"
	"strings"
	"testing"

	"metrolab/kernel/jupyter"
)

// A clearingPage is a page that clears at once.
type clearingPage struct{ *widgetPage }

func (p clearingPage) Clear(bool) { p.outputs = nil }

// runAndList runs a cell, and returns the text of the outputs that are left.
func (p clearingPage) runAndList(code string) string {
	p.Helper()
	p.outputs = nil
	if _, err := p.lang.Execute(p.Context(), jupyter.Cell{Code: code, Count: 1}, p); err != nil {
		p.Fatal(err)
	}
	var texts []string
	for _, output := range p.outputs {
		texts = append(texts, output.plain())
	}
	return fmt.Sprintf("%q", texts)
}

func TestACellHasOneProgressBar(t *testing.T) {
	p := clearingPage{newWidgetPage(t)}
	p.run(`import "sync"`)
	for code, want := range map[string]string{
		`for i := range 60 { b := lab.Progress("a"); fmt.Println(i); b.Done() }`:                        `[""]`,
		`a := lab.Progress("a"); for range 60 { lab.Progress("b").Done() }; a.Set(1)`:                   `["a: 100%"]`,
		`a := lab.Progress("a"); _ = lab.Progress("b"); a.Done(); a.Done()`:                             `["b: 0%"]`,
		`for i := range 60 { _ = lab.Progress(fmt.Sprint(i)) }`:                                         `["0: 0%\n55: 0%\n56: 0%\n57: 0%\n58: 0%\n59: 0%"]`,
		`var wg sync.WaitGroup; for range 60 { wg.Go(func() { lab.Progress("a").Done() }) }; wg.Wait()`: `[""]`,
		`lab.Progress("a").Done(); lab.Clear(); lab.Show(1); _ = lab.Progress("b")`:                     `["1" "b: 0%"]`,
		`_ = lab.Progress("a"); for i := range 3 { lab.Clear(); lab.Show(i) }`:                          `["2" "a: 0%"]`,
		`a := lab.Progress("a"); lab.Clear(); a.Done(); lab.Show(1)`:                                    `["1"]`,
	} {
		p.is(p.runAndList(code), want)
	}
}

func TestAControlHasOneProgressBar(t *testing.T) {
	p := newWidgetPage(t)
	p.run(`lab.Progress("before").Done()
	lab.IntSlider("n", 0, 9, func(n int) any {
		for i := range 200 { b := lab.Progress("a"); fmt.Println(i); b.Done() }
		lab.Show(n)
		_ = lab.Progress("unfinished")
		return nil
	})`)
	p.is(fmt.Sprint(len(p.outputs)), "3")
	p.move("n", 4)
	p.is(p.value().plain(), "4")
	if notes := p.notes(); !strings.Contains(notes, "198\n199\n") || strings.Contains(notes, "cut") || strings.Contains(notes, "unfinished") {
		t.Errorf("beneath the controls is %s", notes)
	}
}

func TestTheLastDisplayOfAControlSurvivesTheLimit(t *testing.T) {
	p := newWidgetPage(t)
	p.run(`lab.Checkbox("a", func(bool) any { for i := range 300 { lab.Show(i) }; return nil })`)
	p.is(p.value().plain(), "299")
	p.has(p.notes(), "was cut")
}
