package page

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// A function asks for controls, and returns its picture's content, or "" to fail.
type function func(ask func(kind panel.Kind, name string, lo, hi float64) float64) string

func (f function) call(settings []panel.Setting) (panel.Frame, error) {
	var frame panel.Frame
	content := f(func(kind panel.Kind, name string, lo, hi float64) float64 {
		c := panel.Control{Kind: kind, Name: name, Min: lo, Max: hi, Start: lo, Value: lo}
		if i := slices.IndexFunc(settings, func(s panel.Setting) bool { return s.Key == c.Key() }); i >= 0 {
			c.Value = c.Nearest(settings[i].Value)
		}
		frame.Controls = append(frame.Controls, c)
		return c.Value
	})
	frame.Caption, frame.Stale = panel.Caption(frame.Controls), content == ""
	frame.Value = &ipynb.Output{Type: ipynb.DisplayData, Data: ipynb.Bundle{"image/png": json.RawMessage(fmt.Sprintf("%q", content))}}
	return frame, nil
}

func (f function) draw(size int, saved ...panel.Setting) (album *Album, captions []string, err error) {
	first, _ := f.call(saved)
	album, err = Draw(first, size, f.call)
	for _, frame := range album.data.Frames {
		captions = append(captions, frame.Frame.Caption)
	}
	return album, captions, err
}

func TestDependentControlsGetEachCombinationOnce(t *testing.T) {
	album, got, err := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
		n := ask(panel.IntSlider, "n", 0, 3)
		if ask(panel.Checkbox, "b", 0, 1) == 1 && ask(panel.IntSlider, "k", 0, n) == 2 {
			return ""
		}
		return fmt.Sprint(n)
	}).draw(1e6, panel.Setting{Key: panel.Key{Kind: panel.IntSlider, Name: "n"}, Value: 1})
	var want []string
	for n := range 4 {
		want = append(want, fmt.Sprintf("n = %d, b = false", n))
		for k := range n + 1 {
			if k != 2 {
				want = append(want, fmt.Sprintf("n = %d, b = true, k = %d", n, k))
			}
		}
	}
	if err != nil || got[0] != "n = 1, b = false" || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("drew %q (%v)", got, err)
	}
	if pictures := len(album.data.Contents) - 1; pictures != 4 || album.Failed != 2 || album.Fixed() != nil {
		t.Errorf("%d pictures, %d failures, fixed %q", pictures, album.Failed, album.Fixed())
	}
}

func TestBudgetGoesToChoicesFirst(t *testing.T) {
	const size = 1_000_000
	count := 0
	album, got, err := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
		if ask(panel.IntSlider, "view", 0, 4) == 4 {
			ask(panel.Play, "time", 0, 30)
			ask(panel.Slider, "start", 0, 1)
		} else {
			ask(panel.IntSlider, "mode", 0, 6)
			ask(panel.Number, "x", -1e300, 1e300)
		}
		count++
		return fmt.Sprintf("%014000d", count)
	}).draw(size)
	holding := func(text string) int { return strings.Count(strings.Join(got, "\n")+"\n", text) }
	if modes, times := holding("mode"), holding("start = 0\n"); modes != 4*7 || times != 31 || !errors.Is(err, ErrSize) {
		t.Errorf("%d modes and %d times (%v) in %q", modes, times, err, got)
	}
	if data, _ := json.Marshal(album.data); len(data) > album.Size || album.Size > size || len(data) < size*0.98 {
		t.Errorf("the album takes %d bytes, and counts %d", len(data), album.Size)
	}
	if fixed := album.Fixed(); !slices.Equal(fixed, []string{"x"}) {
		t.Errorf("fixed: %q", fixed)
	}
}

func TestCallsAreLimited(t *testing.T) {
	album, _, err := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
		for i := range 6 {
			ask(panel.Slider, fmt.Sprint(i), 0, 1)
		}
		return "x"
	}).draw(math.MaxInt)
	if album.Len() != MaxCalls+1 || !errors.Is(err, ErrCalls) || album.Fixed() != nil {
		t.Errorf("%d frames (%v), fixed %q", album.Len(), err, album.Fixed())
	}
}

func TestStops(t *testing.T) {
	for want, c := range map[string]panel.Control{
		"[-0.3 -0.25 -0.2 -0.15 -0.1 -0.05 0 0.05 ": {Kind: panel.Slider, Min: -0.3, Max: 1},
		"[0 10 20 30 ":               {Kind: panel.Slider, Max: 360},
		"[1 5 10 15 ":                {Kind: panel.IntSlider, Min: 1, Max: 100},
		"[0.05 0.055 0.06 0.066 ":    {Kind: panel.LogSlider, Min: 0.05, Max: 1},
		"[0 1 2 3 ":                  {Kind: panel.Play, Max: 100},
		"[3]":                        {Kind: panel.IntSlider, Min: 3, Max: 3},
		"[1e+09 1.000000000025e+09 ": {Kind: panel.Slider, Min: 1e9, Max: 1e9 + 1},
	} {
		if got := fmt.Sprint(stops(c)); !strings.HasPrefix(got, want) {
			t.Errorf("%+v stops at %s", c, got)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		c := panel.Control{Kind: []panel.Kind{panel.Slider, panel.LogSlider}[rng.IntN(2)], Min: math.Pow(10, 200*rng.Float64()-100)}
		c.Max = c.Min * (1 + math.Pow(10, 16*rng.Float64()-8))
		if got := stops(c); len(got) < 20 || len(got) > 43 || got[0] != c.Min || got[len(got)-1] != c.Max {
			t.Fatalf("%+v stops at %v", c, got)
		}
	}
}

func TestPanelWithoutFramesIsStill(t *testing.T) {
	frame, _ := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
		return fmt.Sprint(ask(panel.Slider, "<a>", 7, 9))
	}).call(nil)
	hint := &ipynb.Output{Type: ipynb.DisplayData, Data: ipynb.Bundle{"text/plain": json.RawMessage(`"` + panel.Hint + `"`)}}
	data, err := Render(&ipynb.Notebook{Cells: []*ipynb.Cell{{Type: ipynb.Code, Outputs: []*ipynb.Output{hint, frame.Output()}}}}, Options{})
	page := string(data)
	if err != nil || !strings.Contains(page, "Controls: &lt;a&gt; = 7") || !strings.Contains(page, "base64,7") ||
		strings.Contains(page, "script") || strings.Contains(page, panel.Hint) {
		t.Errorf("%s (%v)", page, err)
	}
}

func TestSlowSettingCostsOnlyItsFrame(t *testing.T) {
	call := func(settings []panel.Setting) (panel.Frame, error) {
		frame, _ := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
			return fmt.Sprint(ask(panel.IntSlider, "n", 0, 2))
		}).call(settings)
		if frame.Controls[0].Value == 1 {
			return panel.Frame{}, ErrSlow
		}
		return frame, nil
	}
	saved, _ := call(nil)
	album, err := Draw(saved, 1e6, call)
	if err != nil || album.Len() != 2 || album.data.Frames[1].Frame.Caption != "n = 2" || !strings.HasPrefix(album.Failure, "n = 1 (") {
		t.Errorf("%+v (%v)", album, err)
	}
}

func TestEveryViewPlaysBeforeOtherSlidersAreRefined(t *testing.T) {
	count := 0
	_, got, _ := function(func(ask func(panel.Kind, string, float64, float64) float64) string {
		if ask(panel.IntSlider, "view", 0, 2) > 0 {
			ask(panel.Play, "time", 0, 30)
			ask(panel.Slider, "start", 0, 1)
		}
		count++
		return fmt.Sprintf("%014000d", count)
	}).draw(1_000_000)
	for view := 1; view <= 2; view++ {
		for time := range 31 {
			if want := fmt.Sprintf("view = %d, time = %d, start = 0", view, time); !slices.Contains(got, want) {
				t.Fatalf("no frame for %s in %q", want, got)
			}
		}
	}
}
