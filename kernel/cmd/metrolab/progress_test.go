package main

import (
	"testing"

	"metrolab/kernel/internal/jupytertest"
)

// TestProgressAndHelpInJupyterLab runs thirty slow verbs, whose bars must not crowd out the result,
// and checks the notebook that JupyterLab saves.
func TestProgressAndHelpInJupyterLab(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyterlab")
	u := newUser(t)
	b, path := u.runInLab("progress.ipynb", []string{
		// The verbs wait out the delay of their bars side by side, and then go on one at a time.
		`import ("sync"; "time")
		var turn sync.Mutex
		var all sync.WaitGroup
		for range 30 {
			all.Go(func() {
				var once sync.Once
				lab.Sample(metro.LogDensity(func(x float64) float64 {
					once.Do(func() { time.Sleep(1200 * time.Millisecond); turn.Lock() })
					return -x * x
				}), metro.Walk{Steps: 20000, Chains: 1, Seed: 1})
				fmt.Println("sampled")
				turn.Unlock()
			})
		}
		all.Wait()
		"the result"`,
		`bar := lab.Progress("outer")
		for i := range 3 { lab.Clear(); lab.Show(fmt.Sprint("frame ", i)); bar.Set(float64(i+1) / 3) }
		lab.Progress("inner")`,
		`?lab.Gap`,
		`%time fmt.Print(6 * 7)`,
	})
	b.save()
	b.screenshot("progress")

	cells := parse(t, u.read(path)).Cells
	if n := len(cells[0].Outputs); n != 3 {
		t.Fatalf("the cell has %d outputs, want a bar, the printed text and the result", n)
	}
	b.await("the result", notebookCell(0).says("the result"))
	if outputs := cells[1].Outputs; len(outputs) != 3 || outputs[1].PlainText() != "outer: 100%\ninner: 0%" {
		t.Errorf("after lab.Clear the cell has %d outputs, want the frame, one bar of two lines and the value", len(outputs))
	}
	u.run(binary(t), "run", "--check", path)
}
