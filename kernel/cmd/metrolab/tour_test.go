package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"metrolab/kernel/internal/jupytertest"
)

// TestTourOfTheREADME does with the README's two cells what its animation shows. If a folder is named for screenshots
// it records the frames, of which this makes the animation:
//
//	ffmpeg -framerate 10 -i tour-%03d.png -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' docs/tour.gif
func TestTourOfTheREADME(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyterlab")
	u := newUser(t)
	_, cell, _ := strings.Cut(string(u.read("../../../README.md")), "```go\n")
	cell, _, _ = strings.Cut(cell, "\n```")
	b, _ := u.runInLab("tour.ipynb", strings.Split(cell, "\n\n"))
	const explorer, family notebookCell = 0, 1
	b.command("application:toggle-left-area", "{}")
	b.do(chromedp.EmulateViewport(1060, 1500))
	f := &film{browser: b, cell: explorer}

	f.glide(explorer.plot(0), 0.22, 0.62, 5)
	f.glide(explorer.plot(0), 0.75, 0.6, 10)
	b.await("the reading", explorer.matches(`φ₁ = \S+, π = `))
	f.glide(explorer.plot(1), 0.4, 0.93, 5)
	f.click("mode = [2-8]")
	f.tick("surface")
	f.glide(explorer.plot(0), 0.4, 0.5, 4)
	f.drag(130, 10)
	f.glide(explorer.button("Reset"), 0.5, 0.5, 4)
	f.click("mode = 1, surface = false")

	b.press(explorer.input("view", "select"), "w")
	b.shows(explorer, "walkers")
	f.glide(explorer.plot(0), 0.15, 0.2, 5)
	b.do(chromedp.MouseClickXY(f.x, f.y))
	b.shows(explorer, "time = [1-9]")
	for !evaluate[bool](b, explorer.caption()+`.includes("time = 50")`) {
		f.shoot(1)
	}
	b.await("the walkers to have spread", explorer.pictures()+`[0].alt.includes("have crossed")`)
	f.shoot(5)

	f.cell, f.x = family, 0
	f.glide(family.input("mode", "[type=range]"), 0.4, 0.5, 1)
	f.click("mode = 3")
	f.glide(family.input("stiffness", "[type=range]"), 0.5, 0.5, 3)
	f.drag(-70, 10)
	f.drag(140, 22)
	b.shows(family, "stiffness = 4, mode = 3")
	f.shoot(8)
}

// A film moves a mouse that can be seen and records the output of a cell.
type film struct {
	browser
	cell   notebookCell
	x, y   float64
	frames int
}

// shoot records the panel for so many tenths of a second.
func (f *film) shoot(tenths int) {
	dir := os.Getenv(screenshotVariable)
	if dir == "" {
		return
	}
	box := evaluate[pageBox](f.browser, fmt.Sprintf(`
		window.mouse ??= document.body.appendChild(document.createElement("div"));
		mouse.style = "position: fixed; z-index: 9999; pointer-events: none; width: 12px; height: 12px; margin: -8px;" +
			"border: 2px solid black; border-radius: 50%%; background: #fffa; left: %gpx; top: %gpx";
		%s.querySelector(".metrolab-panel").getBoundingClientRect().toJSON()`, f.x, f.y, f.cell.node()))
	page, err := chromedp.Run(f.tab, chromedp.CaptureScreenshot())
	if err != nil {
		f.Fatal(err)
	}
	whole, err := png.Decode(bytes.NewReader(page))
	if err != nil {
		f.Fatal(err)
	}
	frame := image.NewRGBA(image.Rect(0, 0, 890, 542))
	draw.Draw(frame, frame.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(frame, image.Rect(4, 4, frame.Rect.Dx(), 4+int(box.Height)), whole, image.Pt(int(box.X), int(box.Y)), draw.Src)
	var file bytes.Buffer
	for err = png.Encode(&file, frame); err == nil && tenths > 0; tenths-- {
		err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("tour-%03d.png", f.frames)), file.Bytes(), 0o644)
		f.frames++
	}
	if err != nil {
		f.Fatal(err)
	}
}

func (f *film) move(x, y float64, steps int, options ...chromedp.MouseOption) {
	for ; steps > 0; steps-- {
		f.x, f.y = f.x+(x-f.x)/float64(steps), f.y+(y-f.y)/float64(steps)
		f.do(chromedp.MouseEvent("mouseMoved", f.x, f.y, options...))
		f.await("the kernel", current+`.sessionContext.session.kernel.status === "idle"`)
		f.shoot(1)
	}
}

// glide moves to fractions of an element's width and height.
func (f *film) glide(element string, across, up float64, steps int) {
	x, y := f.locate(element).at(across, up)
	if f.x == 0 {
		f.x, f.y = x-60, y
	}
	f.move(x, y, steps)
}

func (f *film) click(result string) {
	f.do(chromedp.MouseClickXY(f.x, f.y))
	f.shows(f.cell, result)
	f.shoot(6)
}

func (f *film) tick(name string) {
	f.glide(f.cell.input(name, "input"), 0.5, 0.5, 4)
	f.click(name + " = true")
}

func (f *film) drag(right float64, steps int) {
	f.do(chromedp.MouseEvent("mousePressed", f.x, f.y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	f.move(f.x+right, f.y, steps, chromedp.ButtonLeft)
	f.do(chromedp.MouseEvent("mouseReleased", f.x, f.y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}
