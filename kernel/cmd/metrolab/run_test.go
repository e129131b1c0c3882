package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRunKeepsMoreOutputThanABrowserIsSent(t *testing.T) {
	u := newUser(t)
	const lines, displays = 5000, 10_050
	path := u.write("a.ipynb", notebookOf(t, []string{`for range 5000 { fmt.Printf("%999d\n", 7) }`, `for range 10_050 { lab.Show(8) }`}))
	printed := u.run(binary(t), "run", path)
	if got := [2]int{bytes.Count(printed, []byte(" 7\n")), bytes.Count(printed, []byte("8\n"))}; got != [2]int{lines, displays} {
		t.Errorf("%d lines and %d displays were printed, want %d and %d", got[0], got[1], lines, displays)
	}
}

func TestRunKeepsWhatGoroutinesPrintBetweenCells(t *testing.T) {
	u := newUser(t)
	cells := []string{`stop, last := make(chan bool), make(chan int)
		go func() {
			for n := 1; ; n++ {
				fmt.Println("line")
				select {
				case <-stop: last <- n; return
				default:
				}
			}
		}()`}
	cells = append(cells, slices.Repeat([]string{"_ = 0"}, 20)...)
	printed := string(u.run(binary(t), "run", u.write("a.ipynb", notebookOf(t, append(cells, "close(stop); <-last")))))
	if count := strings.ReplaceAll(printed, "line\n", ""); count != fmt.Sprintln(strings.Count(printed, "line\n")) {
		t.Errorf("%d lines were kept of %.80s", strings.Count(printed, "line\n"), count)
	}
}
