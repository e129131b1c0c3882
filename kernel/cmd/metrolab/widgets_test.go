package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"metrolab/kernel/internal/jupytertest"
	"metrolab/notebooks/web"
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
	return lab.Markdown(fmt.Sprint("frame **", c.Play("frame", 0, 5), "** ", c.Checkbox("box", false), " ", c.LogSlider("rate", 0.05, 1, 0.2), c.Slider("T", 1, 4, 2.269)))
})`,
}

const (
	sliderCell notebookCell = iota
	exploreCell
	playCell
)

// disable turns extensions of JupyterLab off.
func (u *user) disable(extensions ...string) {
	u.Helper()
	u.write(filepath.Join(".jupyter", "labconfig", "page_config.json"),
		fmt.Appendf(nil, `{"disabledExtensions": {"%s": true}}`, strings.Join(extensions, `": true, "`)))
}

func TestFrontEndWithNoControlsShowsThePictureAndItsValues(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyterlab")
	u := newUser(t)
	u.disable(web.ExtensionName, "@jupyter-widgets/jupyterlab-manager")
	b, path := u.runInLab("plain.ipynb", controlCells)
	b.picture(sliderCell)
	b.await("the values", sliderCell.says("Controls: kT = 0.525")+" && "+playCell.says("T = 2.269")+" && "+playCell.says("frame 0 false"))
	b.screenshot("widgets-none")
	b.save()
	u.run(binary(t), "run", "--check", path)
}

// TestStandardWidgetsInJupyterLab turns our extension off, and uses the controls
// with a mouse, before and after the page is reloaded.
func TestStandardWidgetsInJupyterLab(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyterlab", "jupyterlab_widgets")
	u := newUser(t)
	u.disable(web.ExtensionName)
	const name = "controls.ipynb"
	b, path := u.runInLab(name, controlCells)

	b.useControls(0.3, 3)
	b.screenshot("widgets-light")

	// What is saved is the last picture, as an ordinary output.
	shown := b.picture(exploreCell)
	b.save()
	outputs := parse(t, u.read(path)).Cells[exploreCell].Outputs
	if saved, _ := outputs[len(outputs)-1].Data.Text("image/png"); saved == "" || !strings.HasSuffix(shown, strings.TrimSpace(saved)) {
		t.Errorf("the saved picture is not the one on show: %s", outputs[len(outputs)-1].PlainText())
	}

	u.run(binary(t), "run", "--check", path)

	b.load(chromedp.Reload(), name)
	b.await("the mode as it was left", exploreCell.control("mode")+`?.querySelector(".widget-readout").innerText === "3"`)
	b.useControls(0.2, 5)

	b.darken()
	b.screenshot("widgets-dark")
}

// useControls moves every control, and leaves the sliders at the given places.
func (b browser) useControls(fraction float64, mode int) {
	b.Helper()
	// Every frame that the browser paints meanwhile must have a picture in it.
	blankFrames := b.watchPicture(sliderCell)
	b.changes(sliderCell, "kT", func() { b.drag(sliderCell, "kT", fraction) })

	b.drag(sliderCell, "kT", 1)
	b.await("the error, as text", sliderCell.says("panic: too <b>hot</b>"))
	b.screenshot("widgets-error")
	b.drag(sliderCell, "kT", 0)
	b.await("the progress bar", sliderCell.says("looping"))
	b.command("notebook:interrupt-kernel", "{}")
	b.await("the interrupt", sliderCell.says("interrupted"))
	b.changes(sliderCell, "kT after an interrupt", func() { b.drag(sliderCell, "kT", 1-fraction) })
	b.await("the error to go", "!"+sliderCell.says("interrupted"))
	if blank := blankFrames(); blank > 0 {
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
	b.await("the first frame", playCell.says("frame 0 false 0.2 2.269"))
	for _, checked := range []bool{true, false} {
		b.click(playCell.node() + `.querySelector("input[type=checkbox]")`)
		b.await("the box", playCell.says(fmt.Sprint("frame 0 ", checked)))
	}
	b.click(playCell.node() + `.querySelector(".widget-play .fa-play")`)
	b.await("the last frame", playCell.says("frame 5 false 0.2 2.269"))
}

func (c notebookCell) control(name string) string {
	return fmt.Sprintf(`[...%s.querySelectorAll(".widget-label")].find(l => l.innerText === %q)?.parentElement`, c.node(), name)
}

// drag pulls the handle of a slider to a fraction of its length, in small steps.
func (b browser) drag(c notebookCell, name string, fraction float64) {
	b.Helper()
	track := b.locate(c.control(name) + `?.querySelector(".noUi-base")`)
	from, y := b.locate(c.control(name) + `?.querySelector(".noUi-handle")`).centre()
	b.pull(from, y, track.X+fraction*track.Width, y)
}
