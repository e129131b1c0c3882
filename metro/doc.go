// Package metro explores the Metropolis algorithm: targets, chains, their spectra, and sampling.
package metro
