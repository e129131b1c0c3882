// Package page turns a notebook into one HTML file that needs no network.
//
// The page shows Markdown, highlighted Go, and for each output the richest form
// that works without a kernel: HTML, a picture, Markdown or plain text. Code and
// printed text are always escaped. HTML in Markdown and in outputs is kept, but
// the page's content security policy stops it from running scripts or loading
// anything. TeX in Markdown becomes MathML, which the browser typesets.
package page
