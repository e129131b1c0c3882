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
		{"0.135335", "0.135336", true},
		{"0.1353", "0.135299", true},
		{"a   -0.000", "a    0.000", true},
		{"error 2.2e-16", "error 0", true},
		{"7e-13", "2e-12", true},
		{"2.220446049250313e-16", "-4.440892098500626e-16", true},
		{"took 950µs.", "took 1m2.5s.", true},
		{"cell 3, line 2: x", "cell 14, line 2: x", true},
		{"from −2.2×10⁻¹⁶", "from 0", true},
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
	bar := display(`"text/plain": "40%", "` + ipynb.ProgressMIME + `": {}`)
	for _, test := range []struct{ stored, fresh, want string }{
		{stream("a") + "," + bar + "," + stream("b\nWall time: 3ms\n"), stream("ab\n"), ""},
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
		"an edge":           {600, image.Rect(0, 0, 600, 2), 4, true},
		"two stray pixels":  {600, image.Rect(0, 0, 2, 1), 100, true},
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
