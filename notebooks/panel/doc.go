// Package panel defines the output in which a function's value stands under its controls, and the
// requests by which a front end moves them. The kernel writes it, and the runner, the comparison of
// runs and the exported page read it. The scripts in notebooks/web mirror these types.
//
// A panel is one display. Its bundle holds a [Frame] under [MIME], for a front end that knows it, and for
// all others the picture, and the values that made it as text and as HTML. Every change replaces the whole
// bundle, so whatever a front end saves is one consistent frame.
package panel
