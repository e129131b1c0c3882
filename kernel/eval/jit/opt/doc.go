// Package opt improves a function of package lir, and then lowers it to what a back end takes.
//
// No pass changes a result, a panic, or the state of memory that a panic leaves. Stores are
// never dropped or reordered, except those to memory that only the call itself can reach.
package opt
