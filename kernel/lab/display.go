package lab

import "metrolab/kernel/lab/host"

// Show displays each value, as if it were the last expression of a cell.
func Show(values ...any) {
	for _, v := range values {
		host.Get().Display("", v)
	}
}

// Clear clears the cell's output. It takes effect when the next output arrives,
// so a loop of Clear and Show does not flicker.
func Clear() { host.Get().Clear() }

// Packages returns the paths that cells can import.
func Packages() []string { return host.Get().Packages() }
