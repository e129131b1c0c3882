// Package encode writes pictures as PNG, GIF, SVG and PDF files.
//
// The bitmap formats take finished, opaque images. The vector formats are canvases to draw on, with
// lengths in points and the origin at the lower left. The same picture always gives the same bytes.
package encode
