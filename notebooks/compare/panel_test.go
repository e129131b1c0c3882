package compare

import (
	"encoding/json"
	"fmt"
	"testing"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

func shown(text string) *ipynb.Output {
	return &ipynb.Output{Type: ipynb.DisplayData, Data: ipynb.Bundle{"text/plain": json.RawMessage(fmt.Sprintf("%q", text))}}
}

func reproduces(stored, fresh []*ipynb.Output) bool {
	notebook := func(outputs []*ipynb.Output) *ipynb.Notebook {
		return &ipynb.Notebook{Cells: []*ipynb.Cell{{Type: ipynb.Code, Outputs: outputs}}}
	}
	return Notebooks(notebook(stored), notebook(fresh)) == nil
}

func TestPanels(t *testing.T) {
	type outputs = []*ipynb.Output
	printed := func(text string) outputs { return outputs{{Type: ipynb.Stream, Name: "stdout", Text: text}} }
	failed := func(text string) outputs { return outputs{{Type: ipynb.Error, ErrorName: "panic", ErrorValue: text}} }
	controls := []panel.Control{{Kind: panel.Slider, Name: "a", Max: 1, Value: 0.123456789}}
	frame := func(change func(*panel.Frame)) outputs {
		f := panel.Frame{Controls: controls, Caption: "a = 1", Value: shown("0.30000000000000004"), Notes: printed("note\n")}
		change(&f)
		return outputs{f.Output()}
	}
	plain := frame(func(*panel.Frame) {})
	firstFailed := func(text string) outputs {
		return outputs{panel.Frame{Controls: controls, Stale: true, Notes: failed(text)}.Output()}
	}
	widgets := shown(panel.Hint)
	widgets.Data[ipynb.WidgetViewMIME] = json.RawMessage(`{"model_id": "m"}`)
	const old = "Controls: a = 0.123457" + oldSuffix

	for name, test := range map[string]struct {
		stored, fresh outputs
		same          bool
	}{
		"rounding":            {frame(func(f *panel.Frame) { f.Value = shown("0.3") }), plain, true},
		"regions":             {frame(func(f *panel.Frame) { f.Regions = []panel.Region{{Left: 3}} }), plain, true},
		"value":               {frame(func(f *panel.Frame) { f.Value = shown("0.4") }), plain, false},
		"caption":             {frame(func(f *panel.Frame) { f.Caption = "a = 2" }), plain, false},
		"notes":               {frame(func(f *panel.Frame) { f.Notes = printed("other\n") }), plain, false},
		"widgets":             {append(outputs{widgets}, plain...), plain, true},
		"retired widgets":     {append(outputs{shown(panel.Hint)}, plain...), plain, true},
		"a later call failed": {frame(func(f *panel.Frame) { f.Stale, f.Notes = true, failed("x") }), plain, true},
		"stale, other value":  {frame(func(f *panel.Frame) { f.Stale, f.Value = true, shown("7") }), plain, false},
		"same first failure":  {firstFailed("x"), firstFailed("x"), true},
		"other first failure": {firstFailed("x"), firstFailed("y"), false},
		"a panel more":        {plain, append(plain[:1:1], plain...), false},
		"0.1":                 {outputs{shown(old + "\nnote"), shown("0.3")}, plain, true},
		"0.1, other note":     {outputs{shown(old + "\nother"), shown("0.3")}, plain, false},
		"0.1, other setting":  {outputs{shown("Controls: a = 0.5" + oldSuffix + "\nnote"), shown("0.3")}, plain, false},
		"0.1, failure":        {append(outputs{shown(old), shown("")}, failed("x")...), firstFailed("x"), true},
	} {
		if got := reproduces(test.stored, test.fresh); got != test.same {
			t.Errorf("%s: reproduced is %t", name, got)
		}
	}
}

func TestOldExplorerMayGainControls(t *testing.T) {
	nb, err := ipynb.ReadFile("testdata/explorer-0.1.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	stored := nb.Cells[0].Outputs
	for mode, want := range map[float64]bool{1: true, 2: false} {
		fresh := panel.Frame{Value: stored[1], Controls: []panel.Control{
			{Kind: panel.Dropdown, Name: "view", Options: []string{"φ"}},
			{Kind: panel.IntSlider, Name: "mode", Value: mode},
			{Kind: panel.Checkbox, Name: "surface"},
			{Kind: panel.Slider, Name: "turn (°)", Max: 360},
		}}
		if got := reproduces(stored, []*ipynb.Output{fresh.Output()}); got != want {
			t.Errorf("at mode %v, reproduced is %t", mode, got)
		}
	}
}
