package ising

import (
	"fmt"
	"math/bits"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Spins is one state of a lattice, as a [mat.Matrix] of ±1. A ring is one row. It never changes.
type Spins struct {
	rows, columns int

	// A row is cut into at most 64 lanes of width spins, the last of which may be shorter. Column
	// lane*width + w is bit lane of the row's word w, and is set if the spin is up. So no two spins in
	// a word are neighbours, whatever the size, and their neighbours line up in four other words.
	width    int
	lastLane uint // the last column is this bit
	lastWord int  // of this word
	words    []uint64

	nextSeed uint64 // drawn as the chain ended, to give a run that goes on from here its own random numbers
}

func newSpins(rows, columns int) *Spins {
	width := max((columns+63)/64, 2)
	for (columns-1)%width == 0 { // the last column would share a word with its neighbour, the first
		width++
	}
	return &Spins{
		rows: rows, columns: columns, width: width,
		lastLane: uint((columns - 1) / width), lastWord: (columns - 1) % width, words: make([]uint64, rows*width),
	}
}

func (s *Spins) row(i int) []uint64 { return s.words[i*s.width:][:s.width] }

// lanes returns the bits of word w of a row that hold spins. The others are always clear.
func (s *Spins) lanes(w int) uint64 {
	if w > s.lastWord {
		return 1<<(s.lastLane&63) - 1
	}
	return 2<<(s.lastLane&63) - 1
}

// left returns the left-hand neighbours of the spins in word w of a row.
func (s *Spins) left(row []uint64, w int) uint64 {
	if w > 0 {
		return row[w-1]
	}
	return row[len(row)-1]<<1 | row[s.lastWord]>>(s.lastLane&63)
}

// right returns their right-hand neighbours.
func (s *Spins) right(row []uint64, w int) (neighbours uint64) {
	if w+1 < len(row) {
		neighbours = row[w+1]
	} else {
		neighbours = row[0] >> 1
	}
	if w == s.lastWord {
		neighbours |= row[0] & 1 << (s.lastLane & 63)
	}
	return neighbours
}

// count returns the number of bonds between opposite spins, and of spins that are up.
func (s *Spins) count() (broken, up int) {
	above := s.row(s.rows - 1) // a ring is its own row above, which breaks no bond
	for i := range s.rows {
		row := s.row(i)
		for w, word := range row {
			broken += bits.OnesCount64((word^s.left(row, w))&s.lanes(w)) + bits.OnesCount64(word^above[w])
			up += bits.OnesCount64(word)
		}
		above = row
	}
	return broken, up
}

// sum returns the sum of the spins.
func (s *Spins) sum() int {
	up := 0
	for _, word := range s.words {
		up += bits.OnesCount64(word)
	}
	return 2*up - s.rows*s.columns
}

// flip turns the spin in row i and column j.
func (s *Spins) flip(i, j int) { s.row(i)[j%s.width] ^= 1 << (j / s.width) }

// reverse turns every spin.
func (s *Spins) reverse() {
	for i := range s.rows {
		row := s.row(i)
		for w := range row {
			row[w] ^= s.lanes(w)
		}
	}
}

// Dims returns the numbers of rows and columns.
func (s *Spins) Dims() (rows, columns int) { return s.rows, s.columns }

// At returns the spin in row i and column j: 1 or -1. It panics if there is none.
func (s *Spins) At(i, j int) float64 {
	if i < 0 || i >= s.rows || j < 0 || j >= s.columns {
		panic(fmt.Sprintf("ising: there is no spin (%d, %d) in %d rows and %d columns", i, j, s.rows, s.columns))
	}
	return 2*float64(s.row(i)[j%s.width]>>(j/s.width)&1) - 1
}

// T returns the transpose.
func (s *Spins) T() mat.Matrix { return mat.Transpose{Matrix: s} }

// Magnetisation returns the mean of the spins.
func (s *Spins) Magnetisation() float64 {
	return float64(s.sum()) / float64(s.rows*s.columns)
}

// String draws a small lattice in arrows, and describes a large one.
func (s *Spins) String() string {
	if s == nil || s.rows == 0 {
		return "no spins"
	}
	if s.rows > 16 || s.columns > 64 {
		return fmt.Sprintf("%d x %d spins with magnetisation %.4f", s.rows, s.columns, s.Magnetisation())
	}
	lines := make([]string, s.rows)
	for i := range lines {
		for j := range s.columns {
			if s.At(i, j) > 0 {
				lines[i] += "↑"
			} else {
				lines[i] += "↓"
			}
		}
	}
	return strings.Join(lines, "\n")
}
