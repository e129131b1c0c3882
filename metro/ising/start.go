package ising

import (
	"math"

	"metrolab/metro/internal/stream"
)

// A Start says how the spins of each chain begin.
type Start int

// The starts.
const (
	// Auto is Cold where the model is ordered, since random spins are slow to order.
	// Elsewhere the chains are Cold and Hot by turns.
	Auto Start = iota
	// Cold is a ground state: aligned, or a chequerboard for an antiferromagnet. Where there are
	// two, the chains take them by turns.
	Cold
	// Hot is random spins.
	Hot
)

// ordered reports whether random spins would be slow to reach equilibrium. A ring never orders, but
// below kT = |J| its domains are long and slow to merge.
func (m Model) ordered() bool { return m.J != 0 && m.T <= m.Critical() || m.KT() < math.Abs(m.J) }

// begin returns the first spins of a chain.
func (p Plan) begin(m Model, chain int, rng *stream.Stream) *Spins {
	s := newSpins(m.rows(), m.Side)
	if p.From != nil {
		copy(s.words, p.From.words)
		return s
	}
	hot := p.Start == Hot || p.Start == Auto && !m.ordered() && chain%2 == 1
	chequered := float64(2*m.Dim)*m.J < -math.Abs(m.H)
	// An odd side forces a line of bonds between like spins. A field wants all of those spins on its
	// side, as they are if the line is a diagonal.
	diagonal := chequered && m.Side%2 == 1 && m.H != 0 && !hot
	up := chain%2 == 0 // the first spin
	if m.H != 0 && (!chequered || diagonal) {
		up = m.H > 0
	}
	var pattern uint64 // of the first word; neighbouring lanes are width columns apart
	if up {
		pattern = math.MaxUint64
	}
	if chequered && s.width%2 == 1 {
		pattern ^= 0xaaaaaaaaaaaaaaaa
	}
	for i := range s.rows {
		for w := range s.width {
			word := pattern
			if hot {
				word = rng.Uint64()
			} else if chequered && (i+w)%2 == 1 {
				word = ^pattern
			}
			s.row(i)[w] = word & s.lanes(w)
		}
		for j := m.Side - i; diagonal && j < m.Side; j++ {
			s.flip(i, j)
		}
	}
	return s
}
