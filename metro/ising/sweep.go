package ising

import (
	"math"
	"math/bits"

	"metrolab/metro/internal/stream"
)

// A spin is of one of ten kinds: down or up, with 0 to 4 neighbours that are down. The two kinds with
// the same neighbours make a pair. Their flips have opposite ΔE, so only one can be rejected.
const pairs = 5

// A rule is the Metropolis rule in a form that decides 64 spins at once. Its words are all ones or
// all zeros.
type rule struct {
	// upCosts and downCosts say which member of each pair has ΔE > 0, if either does.
	upCosts, downCosts [pairs]uint64
	// digits are the binary digits of each pair's exp(-|ΔE|/kT), as far as the last that is not 0.
	digits [][pairs]uint64
}

func newRule(m Model) *rule {
	r := new(rule)
	for pair := range pairs {
		dE := float64(4*m.J*float64(2-pair)) + 2*m.H // of the member that is up
		p := math.Exp(-math.Abs(dE / m.KT()))
		switch {
		case dE == 0 || p == 1:
			continue
		case dE > 0:
			r.upCosts[pair] = math.MaxUint64
		default:
			r.downCosts[pair] = math.MaxUint64
		}
		for i := 0; p > 0; i++ {
			if i == len(r.digits) {
				r.digits = append(r.digits, [pairs]uint64{})
			}
			if p *= 2; p >= 1 {
				p--
				r.digits[i][pair] = math.MaxUint64
			}
		}
	}
	return r
}

// sweep offers a flip to each spin with probability 7/8, and returns the numbers offered and taken.
//
// If every spin were offered one, the moves with ΔE <= 0 would be forced, and the chain would not be
// ergodic: on a ring, domain walls would run round for ever.
func (r *rule) sweep(s *Spins, rng *stream.Stream) (offered, flipped int) {
	// A ring's spin is given one equal and one opposite neighbour more, which cancel.
	var ring uint64
	if s.rows == 1 {
		ring = math.MaxUint64
	}
	above := s.row(s.rows - 1)
	for i := range s.rows {
		row, below := s.row(i), s.row((i+1)%s.rows)
		for w, spins := range row {
			// Add up the neighbours that are down, in binary.
			a, b, c, d := ^s.left(row, w), ^s.right(row, w), ^above[w], ^below[w]^ring
			ones := a ^ b ^ c ^ d
			twos := a&b ^ c&d ^ (a^b)&(c^d)
			four := a & b & c & d
			in := [pairs]uint64{^(ones | twos | four), ones &^ twos, twos &^ ones, ones & twos, four}

			offers, flips := r.decide(spins, s.lanes(w), &in, rng)
			row[w] = spins ^ flips
			offered, flipped = offered+bits.OnesCount64(offers), flipped+bits.OnesCount64(flips)
		}
		above = row
	}
	return offered, flipped
}

// decide chooses the spins of a word that are offered a flip, and those that take it. in says which
// are in each pair.
//
// Each spin has a uniform number of its own, whose digits are drawn only until one differs from that
// of its probability. That takes about seven random words, and is exact.
func (r *rule) decide(spins, lanes uint64, in *[pairs]uint64, rng *stream.Stream) (offers, flips uint64) {
	u, state := rng.Next()
	v, state := state.Next()
	w, state := state.Next()
	offers = (u | v | w) & lanes
	undecided := offers & (spins&pick(in, &r.upCosts) | ^spins&pick(in, &r.downCosts))
	flips = offers &^ undecided
	for i := 0; undecided != 0 && i < len(r.digits); i++ {
		u, state = state.Next()
		differ := undecided & u // whatever the digit is, a random one differs half of the time
		flips |= differ & pick(in, &r.digits[i])
		undecided ^= differ
	}
	*rng = state
	return offers, flips
}

// pick gives each spin the bit of its pair.
func pick(in, of *[pairs]uint64) uint64 {
	return in[0]&of[0] | in[1]&of[1] | in[2]&of[2] | in[3]&of[3] | in[4]&of[4]
}
