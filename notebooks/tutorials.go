package notebooks

import "embed"

// Tutorials holds the tutorial notebooks, with their outputs, at its root.
//
//go:embed *.ipynb
var Tutorials embed.FS
