// Package ir answers the questions about go/ssa's form of a cell that every back end
// asks: what flows along an edge, which idioms go/ssa has made up, and which names are
// the notebook's own. Its functions only read the SSA, and keep no state.
package ir
