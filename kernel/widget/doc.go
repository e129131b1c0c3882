// Package widget keeps a function's value under its controls, and calls the function when they move.
//
// Each panel is one display, whose forms and requests package panel defines. A front end that knows them
// says so before it runs a cell. For any other, the panel has standard widgets above it as well.
package widget
