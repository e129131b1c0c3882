package density

import (
	"fmt"
	"strings"
)

// FormatPoint writes a point for a message.
func FormatPoint(x []float64) string {
	return "(" + formatAxes(len(x), ", ", func(i int) string { return fmt.Sprintf("%.10g", x[i]) }) + ")"
}

// FormatBox writes a box for a message.
func FormatBox(lo, hi []float64) string {
	return formatAxes(len(lo), " x ", func(i int) string { return fmt.Sprintf("[%v, %v]", lo[i], hi[i]) })
}

// formatAxes joins a text for each axis, as far as one would read.
func formatAxes(dim int, separator string, text func(axis int) string) string {
	const maxShown = 100
	var parts []string
	for axis := range min(dim, maxShown) {
		parts = append(parts, text(axis))
	}
	if dim > maxShown {
		parts = append(parts, fmt.Sprintf("... %d more", dim-maxShown))
	}
	return strings.Join(parts, separator)
}

// AxisNames returns x, y and z, or x[i] if there are more axes.
func AxisNames(dim int) []string {
	if dim <= 3 {
		return []string{"x", "y", "z"}[:dim:dim]
	}
	names := make([]string, dim)
	for i := range names {
		names[i] = fmt.Sprintf("x[%d]", i)
	}
	return names
}
