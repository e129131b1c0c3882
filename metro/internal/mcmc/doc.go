// Package mcmc runs the samplers. Package metro has checked their options and filled in the defaults.
//
// Each kind of chain is a sampler: a random walk, Metropolis-Hastings, parallel tempering, annealing,
// a user's own system, or the paths of a finite chain. One driver, in drive.go, takes any of them
// through its burn-in and its steps, a block at a time, and keeps the [Draws]. After a run on a
// target, burn.go, rounding.go and tails.go look for what would make those draws mislead.
//
// The draws of a chain depend on the seed and its own number, never on the number of threads. A
// user's function is only given copies of points, and runs on the caller's goroutine unless the
// context's [realfunc.Cloner] gives each worker its own.
package mcmc
