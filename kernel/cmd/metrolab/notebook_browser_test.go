package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// The places at which the two front ends show a notebook.
const (
	jupyterLab = "/lab/tree/"
	notebook7  = "/notebooks/"
)

// runInLab writes a notebook, opens it in JupyterLab and runs all its cells.
func (u *user) runInLab(name string, sources []string) (b browser, path string) {
	u.Helper()
	path = u.write(filepath.Join("work", name), notebookOf(u.T, sources))
	b = newBrowser(u, findChromium(u.T))
	b.open(*u.startLab("work"), jupyterLab, name)
	b.runAll()
	return b, path
}

// open loads a page that shows a notebook.
func (b browser) open(server url.URL, frontEnd, name string) {
	b.Helper()
	if server.Path = frontEnd + name; frontEnd == jupyterLab {
		server.RawQuery += "&reset" // with no other notebook beside it
	}
	b.load(chromedp.Navigate(server.String()), name)
}

func (b browser) load(action chromedp.Action[chromedp.Void], name string) {
	b.Helper()
	evaluate[bool](b, "window.oldPage = true")
	b.do(action)
	b.await("a new page", "!window.oldPage")
	b.enterNotebook(name)
}

// finish runs one of JupyterLab's commands to its end.
func (b browser) finish(id string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf("window.finished = false, window.jupyterapp.commands.execute(%q).finally(() => window.finished = true), true", id))
	b.await(id, "window.finished")
}

func (b browser) runAll() {
	b.Helper()
	b.finish("notebook:run-all-cells")
}

// on runs a command with a cell selected.
func (b browser) on(c notebookCell, id string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf("(%s.content).activeCellIndex = %d, true", current, c))
	b.finish(id)
}

func (b browser) darken() {
	b.Helper()
	b.command("apputils:change-theme", `{theme: "JupyterLab Dark"}`)
	b.await("the dark theme", `document.body.dataset.jpThemeLight === "false" && !document.getElementById("jupyterlab-splash")`)
}

func (b browser) save() {
	b.Helper()
	b.finish("docmanager:save")
	b.await("the notebook to be saved", "!"+current+".model.dirty")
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
	return fmt.Sprintf(`%s.content.widgets[%d].node.querySelector(".jp-Cell-outputArea")`, current, c)
}

func (c notebookCell) says(text string) string {
	return fmt.Sprintf("%s.innerText.includes(%q)", c.node(), text)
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
	b.await("the kernel", fmt.Sprintf(`%[1]s?.context?.path === %[2]q && %[1]s.sessionContext.session?.kernel?.status === "idle"`, current, name))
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
	b.await("the picture to follow "+what, fmt.Sprintf(`%s[0].src !== window.earlier && %s.sessionContext.session.kernel.status === "idle"`, c.pictures(), current))
}

type pageBox struct{ X, Y, Width, Height float64 }

func (r pageBox) centre() (x, y float64) { return r.at(0.5, 0.5) }

// at returns the place at fractions of the box, from its lower left corner.
func (r pageBox) at(across, up float64) (x, y float64) {
	return r.X + across*r.Width, r.Y + (1-up)*r.Height
}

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

// pull drags the mouse in small steps.
func (b browser) pull(x0, y0, x1, y1 float64) {
	b.Helper()
	const steps = 12
	b.do(chromedp.MouseEvent("mousePressed", x0, y0, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	for i := 1.0; i <= steps; i++ {
		b.do(chromedp.MouseEvent("mouseMoved", x0+(x1-x0)*i/steps, y0+(y1-y0)*i/steps, chromedp.ButtonLeft))
	}
	b.do(chromedp.MouseEvent("mouseReleased", x1, y1, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// watchPicture counts, until blankFrames is called, the frames that the browser paints with no picture in a cell.
func (b browser) watchPicture(c notebookCell) (blankFrames func() int) {
	b.Helper()
	b.picture(c)
	evaluate[bool](b, fmt.Sprintf(`window.blankFrames = 0, window.watching = true;
		(function watch() { if (!%s.some(i => i.naturalWidth > 0)) window.blankFrames++; if (window.watching) requestAnimationFrame(watch) })(), true`, c.pictures()))
	return func() int { return evaluate[int](b, "window.watching = false, window.blankFrames") }
}
