package ipynb

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/encoding/unicode"
)

// sample returns a file that was written by Python's nbformat library.
func sample(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/nbformat.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t *testing.T, text string) *Notebook {
	t.Helper()
	nb, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

func TestEveryFormIsWrittenAsJupyterWritesIt(t *testing.T) {
	want := string(sample(t))
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(want)); err != nil {
		t.Fatal(err)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	if err != nil {
		t.Fatal(err)
	}
	replace := func(old, with string) string {
		if !strings.Contains(compact.String(), old) {
			t.Fatalf("the sample lacks %s", old)
		}
		return strings.Replace(compact.String(), old, with, 1)
	}
	for name, text := range map[string]string{
		"as written":       want,
		"BOM":              "\ufeff" + want,
		"CRLF":             strings.ReplaceAll(want, "\n", "\r\n"),
		"UTF-16":           utf16,
		"one line":         compact.String(),
		"source as string": replace(`["x := 1\n","x\n"]`, `"x := 1\nx\n"`),
		"odd pieces":       replace(`["one\n","two\n"]`, `["o","ne\ntwo","\n"]`),
		"picture in lines": replace(`"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="`, `["iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8","z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="]`),
		"escapes":          replace("Δ", `\u0394`),
		"key order":        replace(`"nbformat":4,"nbformat_minor":5`, `"nbformat_minor":5,"nbformat":4`),
		"fields left out":  replace(`"execution_count":null,"id":"empty","metadata":{},"outputs":[],`, `"id":"empty",`),
	} {
		if d := diff.Diff("want", []byte(want), "got", parse(t, text).Encode()); d != nil {
			t.Errorf("%s:\n%s", name, d)
		}
	}
}

func TestFields(t *testing.T) {
	nb := parse(t, string(sample(t)))
	cell := nb.Cells[2]
	if cell.Source != "x := 1\nx\n" || cell.ExecutionCount != 3 || !cell.HasTag("parameters") || cell.HasTag("other") {
		t.Errorf("the code cell is %+v", cell)
	}
	var texts []string
	for _, output := range cell.Outputs {
		texts = append(texts, output.PlainText())
	}
	if want := []string{"one\ntwo\n", "a\nb", "1", "panic: boom\nat line 1"}; !slices.Equal(texts, want) {
		t.Errorf("the outputs are %q, want %q", texts, want)
	}
	if got, want := nb.Kernelspec(), (Kernelspec{"metrolab", "Go (metrolab)", "go"}); got != want {
		t.Errorf("the kernelspec is %+v, want %+v", got, want)
	}
}

func TestUnknownPartsAreKept(t *testing.T) {
	const text = `{"cells":[{"cell_type":"future","id":"a","metadata":{},"source":{"x":1}},` +
		`{"cell_type":"code","execution_count":null,"extra":[1],"id":"b","metadata":{},"outputs":[` +
		`{"output_type":"hologram","text":7},{"more":true,"name":"stdout","output_type":"stream","text":[]}],"source":[]}],` +
		`"metadata":{"kernelspec":{"display_name":"D","env":{},"language":"L","name":"N"}},"nbformat":4,"nbformat_minor":9,"top":1.50}`
	nb := parse(t, text)
	nb.SetKernelspec(Kernelspec{"N", "D", "L"})
	var got bytes.Buffer
	if err := json.Compact(&got, nb.Encode()); err != nil || got.String() != text {
		t.Errorf("got (%v)\n%s\nwant\n%s", err, &got, text)
	}
}

func TestSmallNumbersAreSpeltAsInPython(t *testing.T) {
	got := strings.Join(strings.Fields(string(layOut([]byte(`{"a": [1e-7, -0.000025, 0.0001, 3e-120, 0, 1.10, 0.000010, 12345678901234567890]}`)))), "")
	if want := `{"a":[1e-07,-2.5e-05,0.0001,3e-120,0,1.10,0.000010,12345678901234567890]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCellIDs(t *testing.T) {
	for _, test := range []struct {
		minor, wantMinor int
		ids, want        []string
	}{
		{0, 0, []string{"", ""}, []string{"", ""}},
		{4, 4, []string{"", ""}, []string{"", ""}},
		{2, 5, []string{"", "a"}, []string{"cell-1", "a"}},
		{5, 5, []string{"", "cell-1", "cell-1", "not valid"}, []string{"cell-2", "cell-1", "cell-3", "cell-4"}},
	} {
		nb := &Notebook{Minor: test.minor}
		for _, id := range test.ids {
			nb.Cells = append(nb.Cells, &Cell{Type: Code, ID: id})
		}
		nb = parse(t, string(nb.Encode()))
		var got []string
		for _, cell := range nb.Cells {
			got = append(got, cell.ID)
		}
		if nb.Minor != test.wantMinor || !slices.Equal(got, test.want) {
			t.Errorf("%+v: got 4.%d with %q", test, nb.Minor, got)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	withCell := func(cell string) string {
		return fmt.Sprintf(`{"nbformat": 4, "cells": [{"cell_type": "raw", "source": ""}, %s]}`, cell)
	}
	for _, test := range []struct{ text, want string }{
		{" \n", "the file is empty"},
		{"package main", "not a Jupyter notebook"},
		{"[1]", "not a Jupyter notebook"},
		{"null", "not a Jupyter notebook"},
		{`{"name": "x"}`, "not a Jupyter notebook"},
		{"{\n\"cells\": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> b\n]}", "line 3 has the merge marker <<<<<<<"},
		{"{\n\"cells\": [],\n}", "line 3 is not valid JSON"},
		{"{\"a\": \"caf\xe9\"}", "not UTF-8"},
		{`{"nbformat": 3, "worksheets": []}`, "nbformat 3"},
		{`{"nbformat": "4"}`, `"nbformat" is "4", but must be a whole number`},
		{`{"nbformat": 4}`, `"cells" is missing`},
		{withCell(`7`), "cell 2: 7 is not an object"},
		{withCell(`{"cell_type": "Code", "source": ""}`), `cell 2: "cell_type" is "Code", but must be "code"`},
		{withCell(`null`), `cell 2: "cell_type" is missing`},
		{withCell(`{"cell_type": "code"}`), `cell 2: "source" is missing`},
		{withCell(`{"cell_type": "code", "source": [1]}`), `cell 2: "source" is [1], but must be a string or a list of strings`},
		{withCell(`{"cell_type": "code", "source": "", "outputs": [{}]}`), `cell 2: output 1: "output_type" is missing`},
	} {
		if _, err := Parse([]byte(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestEveryTruncationIsNamed(t *testing.T) {
	data := bytes.TrimSpace(sample(t))
	for n := 1; n < len(data); n++ {
		if _, err := Parse(data[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut after %d bytes: %v", n, err)
		}
	}
}

func TestSettle(t *testing.T) {
	for text, want := range map[string]string{
		"10%\r99%\ndone\r\n":     "99%\ndone\n",
		"étape 1\rÉ":             "Étape 1",
		"ab\bc\n\bd":             "ac\nd",
		"\x1b[1;31mred\x1b[0m <": "red <",
	} {
		if got := settle(text); got != want {
			t.Errorf("settle(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzParse checks that whatever can be read is written in a form that reading
// and writing again does not change.
func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add([]byte(`{"nbformat":4,"cells":[{"cell_type":"raw","source":"","attachments":{"a":null}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		nb, err := Parse(data)
		if err != nil {
			return
		}
		first := nb.Encode()
		if d := diff.Diff("first", first, "second", parse(t, string(first)).Encode()); d != nil {
			t.Errorf("%s", d)
		}
	})
}
