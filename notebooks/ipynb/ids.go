package ipynb

import (
	"fmt"
	"regexp"
	"slices"
)

// firstMinorWithIDs is the revision of nbformat 4 that requires cell ids. The
// earlier ones forbid them.
const firstMinorWithIDs = 5

var validID = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// mendIDs makes the cell ids agree with the notebook's version. New ids depend
// only on position, so that the same file is always mended in the same way.
func (nb *Notebook) mendIDs() {
	if slices.ContainsFunc(nb.Cells, func(c *Cell) bool { return c.ID != "" }) {
		nb.Minor = max(nb.Minor, firstMinorWithIDs)
	}
	if nb.Minor < firstMinorWithIDs {
		return
	}
	taken := make(map[string]bool)
	for _, cell := range nb.Cells {
		if taken[cell.ID] || !validID.MatchString(cell.ID) {
			cell.ID = ""
		}
		taken[cell.ID] = true
	}
	for i, cell := range nb.Cells {
		for n := i + 1; cell.ID == ""; n++ {
			if id := fmt.Sprintf("cell-%d", n); !taken[id] {
				cell.ID, taken[id] = id, true
			}
		}
	}
}

// Insert puts a cell at index i, and gives it an id if the notebook needs one.
func (nb *Notebook) Insert(i int, cell *Cell) {
	nb.Cells = slices.Insert(nb.Cells, i, cell)
	nb.mendIDs()
}
