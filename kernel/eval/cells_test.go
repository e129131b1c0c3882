package eval_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// TestCells runs sequences of cells whose output was recorded from compiled Go.
func TestCells(t *testing.T) {
	data, err := os.ReadFile("testdata/cells.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name        string
		Cells       []string
		Want        string `json:"want_stdout"`
		Errors      []int  `json:"error_cells"`
		MayFail     []int  `json:"may_fail_cells"`
		Interrupted []int  `json:"interrupt_cells"`
		MayRefuse   bool   `json:"may_refuse"`
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		onBothPaths(t, c.Name, func(t *testing.T, n *notebook) {
			for i, code := range c.Cells {
				run := n.run
				if slices.Contains(c.Interrupted, i) {
					run, code = n.interruptOnSignal, signal+code
				}
				err := run(t.Context(), code)
				if err != nil && c.MayRefuse && strings.Contains(err.Error(), "unsupported in a cell: ") {
					t.Logf("refused: %v", err)
					return
				}
				if mustFail := slices.Contains(c.Errors, i); (err != nil) != mustFail && !slices.Contains(c.MayFail, i) {
					t.Fatalf("cell %d must fail: %t; its error: %v", i, mustFail, err)
				}
			}
			if got := n.stdout.take(); got != c.Want {
				t.Errorf("printed %q, want %q", got, c.Want)
			}
		})
	}
}
