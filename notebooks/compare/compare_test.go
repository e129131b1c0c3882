package compare

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"metrolab/notebooks/ipynb"
)

func TestText(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"gap 2.0818692612345678e-07", "gap 2.0818692612345711e-07", true},
		{"1", "0.9999999999999998", true},
		{"1.615851852e-06", "1.615851853e-06", true},
		{"a   -0.000", "a    0.000", true},
		{"x  0.30000000000000004|", "x                  0.3|", true},
		{"0.30000000000000004 y", "0.3                 y", true},
		{"0.30000000000000004 y", "0.3  y", false},
		{" 1.0000000001", "1.0000000002 ", false},
		{"3.21e-12", "7.50e-17", false},
		{"1e-15", "0", false},
		{"error 2.2e-16", "error 0", false},
		{"7e-13", "2e-12", false},
		{"2.220446049250313e-16", "-4.440892098500626e-16", false},
		{"from −2.2×10⁻¹⁶", "from 0", false},
		{"1e-400", "0", false},
		{"4e-324", "5e-324", false},
		{"orbital 1s", "orbital 2s", false},
		{"took 950µs.", "took 1m2.5s.", false},
		{"Wall time: 3ms", "Wall time: 4ms", false},
		{"cell 3, line 2: x", "cell 14, line 2: x", false},
		{"#  #", "# #", false},
		{"1  1", "1 1", false},
		{" *", "*", false},
		{"a\tb", "a b", false},
		{"a ", "a", false},
		{"a\n", "a", false},
		{"a\n\n", "a\n", false},
		{"0.135335", "0.135336", false},
		{"0.1353", "0.135299", false},
		{"-76.0267656", "-76.0267657", false},
		{"1.5", "1.50", false},
		{"0", "0.0", false},
		{"3.14159265358979323846", "3.14159265358979323847", false},
		{"12345678901", "12345678902", false},
		{"3.752×10⁻⁵", "3.752×10⁻⁶", false},
		{"0.3", "0.4", false},
		{"3.1412", "3.1413", false},
		{"0.135335", "0.135337", false},
		{"12345678901234567890", "12345678901234567891", false},
		{"0.5", "-0.5", false},
		{"1e-40", "2e-40", false},
		{"1e-400", "2e-400", false},
		{"3.14159e-15", "3.24159e-15", false},
		{"1e-16", "1e-6", false},
		{"NaN", "0.5", false},
		{"5 steps", "6 steps", false},
		{"a b", "ab", false},
		{"a\nb", "a", false},
	} {
		for _, details := range [][]string{compareText(test.a, test.b), compareText(test.b, test.a)} {
			if (details == nil) != test.same {
				t.Errorf("%q and %q give %q", test.a, test.b, details)
			}
		}
	}
}

func TestReportShowsOnlyWhatChanged(t *testing.T) {
	if got := strings.Join(compareText("a\nb\nc\n", "a\nnew\nb\nc\n"), "|"); got != "+ new" {
		t.Errorf("an added line gives %q", got)
	}
	long := strings.Repeat("é ", 500)
	if got := compareText(long+"old "+long, long+"new "+long); len(got) != 2 || !strings.Contains(got[1], "new") || len([]rune(got[1])) > 200 {
		t.Errorf("a long line gives %q", got)
	}
}

func cellWith(t *testing.T, outputs string) *ipynb.Notebook {
	t.Helper()
	nb, err := ipynb.Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "execution_count": 1, "source": "%time f()", "outputs": [` + outputs + `]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

func TestOutputs(t *testing.T) {
	stream := func(text string) string {
		return fmt.Sprintf(`{"output_type": "stream", "name": "stdout", "text": %q}`, text)
	}
	display := func(data string) string { return `{"output_type": "display_data", "data": {` + data + `}}` }
	timing := func(text string) string {
		return display(`"text/plain": "` + text + `", "application/vnd.metrolab.timing+json": {}`)
	}
	bar := display(`"text/plain": "40%", "` + ipynb.ProgressMIME + `": {}`)
	for _, test := range []struct{ stored, fresh, want string }{
		{stream("a") + "," + bar + "," + stream("b\n") + "," + timing("3ms"), stream("ab\n") + "," + timing("4s"), ""},
		{stream("Wall time: 3ms\n") + "," + timing("3ms"), stream("Wall time: 4ms\n") + "," + timing("3ms"), "+ Wall time: 4ms"},
		{display(`"text/plain": "Wall time: 3ms"`), display(`"text/plain": "Wall time: 4ms"`), "+ Wall time: 4ms"},
		{stream("10%\r99%\n"), stream("50%\r99%\n"), ""},
		{`{"output_type": "stream", "text": "\u001b[41m "}`, `{"output_type": "stream", "text": "\u001b[44m "}`, `+ "\x1b[44m "`},
		{display(`"text/plain": "kT", "application/vnd.jupyter.widget-view+json": {"model_id": "1"}`), display(`"text/plain": "kT"`), ""},
		{stream("1\n"), stream("2\n"), "cell 1 differs:\n    | %time f()\n  - 1\n  + 2"},
		{"", stream("2\n"), "stored: no output\n  fresh:  text on stdout\n  + 2"},
		{display(`"text/plain": "t", "text/html": "<td>1</td>"`), display(`"text/plain": "t", "text/html": "<td>2</td>"`), "+ <td>2</td>"},
		{display(`"text/plain": "t"`), display(`"text/plain": "t", "text/html": "t"`), "fresh as  text/html, text/plain"},
		{display(`"image/png": "AAAA"`), display(`"image/png": "BBBB"`), "the stored one cannot be read"},
		{`{"output_type": "error", "evalue": "x"}`, `{"output_type": "error", "evalue": "y"}`, "+ : y"},
	} {
		stored := cellWith(t, test.stored)
		got := Notebooks(stored, cellWith(t, test.fresh))
		if (got == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(got), test.want) {
			t.Errorf("%s against %s gives %q, want %q", test.stored, test.fresh, got, test.want)
		}
		if !bytes.Equal(stored.Encode(), cellWith(t, test.stored).Encode()) {
			t.Errorf("comparing changed %s", test.stored)
		}
	}
}

func TestPictures(t *testing.T) {
	// picture is grey, but for a lighter rectangle.
	picture := func(side int, patch image.Rectangle, lighter uint8) string {
		canvas := image.NewGray(image.Rect(0, 0, side, side))
		draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{100}), image.Point{}, draw.Src)
		draw.Draw(canvas, patch, image.NewUniform(color.Gray{100 + lighter}), image.Point{}, draw.Src)
		var data bytes.Buffer
		if err := png.Encode(&data, canvas); err != nil {
			t.Fatal(err)
		}
		return base64.StdEncoding.EncodeToString(data.Bytes())
	}
	for name, test := range map[string]struct {
		side    int
		patch   image.Rectangle
		lighter uint8
		same    bool
	}{
		"rounded shades":    {600, image.Rect(0, 0, 100, 2), 1, true},
		"a faint edge":      {600, image.Rect(0, 0, 600, 2), 4, false},
		"a faint patch":     {600, image.Rect(0, 0, 30, 30), 1, false},
		"two stray pixels":  {600, image.Rect(0, 0, 2, 1), 100, false},
		"a dot":             {600, image.Rect(0, 0, 4, 4), 100, false},
		"a wash":            {600, image.Rect(0, 0, 300, 300), 2, false},
		"a spin of lattice": {32, image.Rect(0, 0, 1, 1), 100, false},
	} {
		if got := comparePictures(picture(test.side, test.patch, 0), picture(test.side, test.patch, test.lighter)); (got == "") != test.same {
			t.Errorf("%s gives %q", name, got)
		}
	}
	if got := comparePictures(picture(8, image.Rectangle{}, 0), picture(9, image.Rectangle{}, 0)); got != "it was 8 × 8 pixels, and is 9 × 9" {
		t.Errorf("another size gives %q", got)
	}
}

func TestEveryFrameIsCompared(t *testing.T) {
	film := func(last uint8) string {
		frames := []*image.Paletted{image.NewPaletted(image.Rect(0, 0, 4, 4), palette.WebSafe), image.NewPaletted(image.Rect(0, 0, 4, 4), palette.WebSafe)}
		frames[1].Pix[0] = last
		var data bytes.Buffer
		if err := gif.EncodeAll(&data, &gif.GIF{Image: frames, Delay: []int{5, 5}}); err != nil {
			t.Fatal(err)
		}
		return base64.StdEncoding.EncodeToString(data.Bytes())
	}
	if got := comparePictures(film(0), film(200)); !strings.HasPrefix(got, "in frame 2, 1 of 16 pixels") {
		t.Errorf("got %q", got)
	}
}

func TestErrorsMayNameTheSameCellByAnotherCount(t *testing.T) {
	run := func(first, second, named int) *ipynb.Notebook {
		failure := &ipynb.Output{Type: ipynb.Error, ErrorValue: fmt.Sprintf("cell %d, line 1: x", named)}
		return &ipynb.Notebook{Cells: []*ipynb.Cell{
			{Type: ipynb.Code, ExecutionCount: first},
			{Type: ipynb.Code, ExecutionCount: second, Outputs: []*ipynb.Output{failure}},
		}}
	}
	if got := Notebooks(run(9, 14, 9), run(1, 2, 1)); got != nil {
		t.Errorf("the same cell gives %v", got)
	}
	if Notebooks(run(9, 14, 9), run(1, 2, 2)) == nil {
		t.Error("another cell passes")
	}
}
