package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"metrolab/kernel/internal/jupytertest"
)

// The cells of the notebook whose controls are tried, and their places in it.
var controlCells = []string{
	`U := func(x float64) float64 { return (x*x - 1) * (x*x - 1) }
lab.Slider("kT", 0.05, 1, func(kT float64) any {
	if kT > 0.95 {
		panic("too <b>hot</b>")
	}
	if kT < 0.06 {
		lab.Progress("looping")
		for {}
	}
	return fig.Mode(lab.Eigen(lab.Grid(200, metro.Boltzmann(U, kT).On(-2, 2)), 1), 1).Resize(640, 240)
})`,
	`lab.Explore(lab.Grid(64, metro.Boltzmann(func(x, y float64) float64 { return U(x) + U(y) }, 0.2).On(-1.6, 1.6)))`,
	`lab.Interact(func(c *lab.Controls) any {
	return lab.Markdown(fmt.Sprint("frame **", c.Play("frame", 0, 5), "** ", c.Checkbox("box", false), " ", c.LogSlider("rate", 0.01, 100, 1)))
})`,
}

const (
	sliderCell notebookCell = iota
	exploreCell
	playCell
)

// TestControlsInJupyterLab uses the controls with a mouse, before and after the
// page is reloaded.
func TestControlsInJupyterLab(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyterlab", "jupyterlab_widgets")
	u := newUser(t)
	const name = "controls.ipynb"
	b, path := u.runInLab(name, controlCells)

	b.useControls(0.3, 3)
	b.screenshot("controls-light")

	// What is saved is the last picture, as an ordinary output.
	shown := b.picture(exploreCell)
	b.save()
	outputs := parse(t, u.read(path)).Cells[exploreCell].Outputs
	if saved, _ := outputs[len(outputs)-1].Data.Text("image/png"); saved == "" || !strings.HasSuffix(shown, strings.TrimSpace(saved)) {
		t.Errorf("the saved picture is not the one on show: %s", outputs[len(outputs)-1].PlainText())
	}

	evaluate[bool](b, "window.beforeReload = true")
	b.do(chromedp.Reload())
	b.await("a new page", "!window.beforeReload")
	b.enterNotebook(name)
	b.await("the mode as it was left", exploreCell.control("mode")+`?.querySelector(".widget-readout").innerText === "3"`)
	b.useControls(0.2, 5)

	b.command("apputils:change-theme", `{theme: "JupyterLab Dark"}`)
	b.await("the dark theme", `document.body.dataset.jpThemeLight === "false" && !document.getElementById("jupyterlab-splash")`)
	b.screenshot("controls-dark")
}

// runInLab writes a notebook, opens it in JupyterLab and runs all its cells.
func (u *user) runInLab(name string, sources []string) (b browser, path string) {
	u.Helper()
	chromium := findChromium(u.T)
	path = u.write(filepath.Join("work", name), notebookOf(u.T, sources))
	address := u.startLab("work")
	address.Path = "/lab/tree/" + name
	b = newBrowser(u, chromium)
	b.do(chromedp.Navigate(address.String()))
	b.enterNotebook(name)
	b.command("notebook:run-all-cells", "{}")
	b.await("the last cell", codeCells+".every(c => c.execution_count)")
	return b, path
}

func (b browser) save() {
	b.Helper()
	b.command("docmanager:save", "{}")
	b.await("the notebook to be saved", "!"+panel+".model.dirty")
}

// useControls moves every control, and leaves the sliders at the given places.
func (b browser) useControls(fraction float64, mode int) {
	b.Helper()
	// Every frame that the browser paints meanwhile must have a picture in it.
	b.picture(sliderCell)
	evaluate[bool](b, fmt.Sprintf(`window.blankFrames = 0;
		(function watch() { if (!%s.some(i => i.naturalWidth > 0)) window.blankFrames++; requestAnimationFrame(watch) })(), true`, sliderCell.pictures()))
	b.changes(sliderCell, "kT", func() { b.drag(sliderCell, "kT", fraction) })

	b.drag(sliderCell, "kT", 1)
	b.await("the error, as text", sliderCell.says("panic: too <b>hot</b>"))
	b.screenshot("controls-error")
	b.drag(sliderCell, "kT", 0)
	b.await("the progress bar", sliderCell.says("looping"))
	b.command("notebook:interrupt-kernel", "{}")
	b.await("the interrupt", sliderCell.says("interrupted"))
	b.changes(sliderCell, "kT after an interrupt", func() { b.drag(sliderCell, "kT", 1-fraction) })
	b.await("the error to go", "!"+sliderCell.says("interrupted"))
	if blank := evaluate[int](b, "window.blankFrames"); blank > 0 {
		b.Errorf("the picture was missing from %d frames", blank)
	}

	b.changes(exploreCell, "the mode", func() { b.drag(exploreCell, "mode", float64(mode)/8) })
	b.changes(exploreCell, "the view", func() {
		evaluate[bool](b, exploreCell.control("view")+`.querySelectorAll("select").forEach(s => {
			s.selectedIndex = s.selectedIndex === 2 ? 3 : 2;
			s.dispatchEvent(new Event("change", {bubbles: true}));
		}), true`)
	})

	b.click(playCell.node() + `.querySelector(".widget-play .fa-stop")`)
	b.await("the first frame", playCell.says("frame 0 false 1"))
	for _, checked := range []bool{true, false} {
		b.click(playCell.node() + `.querySelector("input[type=checkbox]")`)
		b.await("the box", playCell.says(fmt.Sprint("frame 0 ", checked)))
	}
	b.click(playCell.node() + `.querySelector(".widget-play .fa-play")`)
	b.await("the last frame", playCell.says("frame 5 false 1"))
}

func notebookOf(t *testing.T, sources []string) []byte {
	t.Helper()
	var cells []string
	for i, source := range sources {
		quoted, err := json.Marshal(source)
		if err != nil {
			t.Fatal(err)
		}
		cells = append(cells, fmt.Sprintf(`{"cell_type": "code", "id": "c%d", "metadata": {}, "execution_count": null, "outputs": [], "source": %s}`, i, quoted))
	}
	return fmt.Appendf(nil, `{"nbformat": 4, "nbformat_minor": 5, "cells": [%s],
		"metadata": {"kernelspec": {"name": "metrolab", "display_name": "Go (metrolab)", "language": "go"}}}`, strings.Join(cells, ","))
}

// A notebookCell is the index of a cell. Its methods return expressions about it.
type notebookCell int

func (c notebookCell) node() string {
	return fmt.Sprintf(`%s.content.widgets[%d].node.querySelector(".jp-Cell-outputArea")`, panel, c)
}

func (c notebookCell) says(text string) string {
	return fmt.Sprintf("%s.innerText.includes(%q)", c.node(), text)
}

func (c notebookCell) control(name string) string {
	return fmt.Sprintf(`[...%s.querySelectorAll(".widget-label")].find(l => l.innerText === %q)?.parentElement`, c.node(), name)
}

// pictures lists those that take room on the page.
func (c notebookCell) pictures() string {
	return fmt.Sprintf(`[...%s.querySelectorAll("img")].filter(i => i.clientWidth > 0)`, c.node())
}

// enterNotebook waits for a notebook and its kernel. A headless page has no
// current notebook until it is clicked.
func (b browser) enterNotebook(name string) {
	b.Helper()
	const prompt = `document.querySelector(".jp-Notebook .jp-InputPrompt")`
	b.await("the notebook", prompt+" && !document.getElementById('jupyterlab-splash')")
	b.click(prompt)
	b.await("the kernel", fmt.Sprintf(`%[1]s?.context?.path === %[2]q && %[1]s.sessionContext.session?.kernel?.status === "idle"`, panel, name))
}

// picture waits until a cell shows exactly one, and returns its address.
func (b browser) picture(c notebookCell) string {
	b.Helper()
	b.await("one picture", fmt.Sprintf("%s.length === 1 && %[1]s[0].naturalWidth > 0", c.pictures()))
	return evaluate[string](b, c.pictures()+"[0].src")
}

// changes expects an action to change the picture of a cell, and lets the kernel finish.
func (b browser) changes(c notebookCell, what string, action func()) {
	b.Helper()
	before := b.picture(c)
	evaluate[bool](b, fmt.Sprintf("window.earlier = %q, true", before))
	action()
	b.await("the picture to follow "+what, fmt.Sprintf(`%s[0].src !== window.earlier && %s.sessionContext.session.kernel.status === "idle"`, c.pictures(), panel))
}

type pageBox struct{ X, Y, Width, Height float64 }

func (r pageBox) centre() (x, y float64) { return r.X + r.Width/2, r.Y + r.Height/2 }

// locate scrolls to an element, and returns where it then is.
func (b browser) locate(element string) pageBox {
	b.Helper()
	b.await(element, element)
	return evaluate[pageBox](b, fmt.Sprintf(`(e => (e.scrollIntoView({block: "center", behavior: "instant"}), e.getBoundingClientRect().toJSON()))(%s)`, element))
}

func (b browser) click(element string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.locate(element).centre()))
}

// drag pulls the handle of a slider to a fraction of its length, in small steps.
func (b browser) drag(c notebookCell, name string, fraction float64) {
	b.Helper()
	track := b.locate(c.control(name) + `?.querySelector(".noUi-base")`)
	from, y := b.locate(c.control(name) + `?.querySelector(".noUi-handle")`).centre()
	to := track.X + fraction*track.Width
	const steps = 12
	b.do(chromedp.MouseEvent("mousePressed", from, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	for i := 1; i <= steps; i++ {
		b.do(chromedp.MouseEvent("mouseMoved", from+(to-from)*float64(i)/steps, y, chromedp.ButtonLeft))
	}
	b.do(chromedp.MouseEvent("mouseReleased", to, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}
