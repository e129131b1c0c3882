// Package widget puts a function's value under controls, with the standard
// Jupyter widgets (protocol 2.1) and no extension of its own.
//
// A panel is two outputs of a cell. The first is a widget: the controls, and
// beneath them whatever the function printed or failed with. The second is the
// function's value, an ordinary display that is updated by its id. So a saved
// notebook holds the last value, and a front end without widgets shows the first.
//
// A page that is reloaded forgets the ids of its displays. When a front end asks
// for the state of the widgets, each panel therefore starts to mirror its value
// inside the widget, with a style that hides the stale display.
package widget
