package ising

import (
	"context"
	"fmt"

	"metrolab/metro"
	"metrolab/metro/internal/markov"
)

const maxChained = 16 // spins: the 4 x 4 lattice, whose chain has a million moves

// IsingChain returns the Metropolis chain that flips one uniformly chosen spin of a small model, for
// its gap, mixing time and so on. Spin row*side + column is that element of the chain's State, where it
// is ±1, and that bit of the state's number, which is set if it is up.
//
// With Barker's rule it is the heat bath. Each of a rule's Steps lists spins that flip together. The chain
// picks one, and shifts it to a uniformly chosen place: {{0}, {0, 1}} flips a spin or a horizontal pair.
//
// It fails for more than 16 spins, and at T = 0.
func IsingChain(ctx context.Context, m Model, rule ...metro.Rule) (*metro.Chain, error) {
	if err := m.checkPositiveT("a reversible chain"); err != nil {
		return nil, err
	}
	if m.Len() > maxChained {
		return nil, fmt.Errorf("ising: the chain on %d spins has 2^%[1]d states: use at most %d spins", m.Len(), maxChained)
	}
	steps, acceptance := [][]int{{0}}, make([]metro.Rule, len(rule))
	for k, r := range rule {
		if acceptance[k] = (metro.Rule{Barker: r.Barker, Lazy: r.Lazy}); len(r.Steps) > 0 {
			steps = r.Steps
		}
	}
	flips, err := m.flips(steps)
	if err != nil {
		return nil, err
	}
	n, states := newNumbering(m), 1<<m.Len()
	if err := markov.CheckSize(float64(states), float64(states)*float64(len(flips))); err != nil {
		return nil, err
	}
	logWeights, moves := make([]float64, states), make([]metro.Move, 0, states*len(flips))
	for state := range logWeights {
		logWeights[state] = -m.energy(n.count(uint64(state))) / m.KT()
		for _, flip := range flips {
			moves = append(moves, metro.Move{From: state, To: state ^ flip, Prob: 1 / float64(len(flips))})
		}
	}
	c, err := metro.FromProposals(ctx, logWeights, moves, acceptance...)
	if err != nil {
		return nil, err
	}
	spins := make([]int, m.Len())
	return metro.Labelled(ctx, c, func(state int) []int {
		for i := range spins {
			spins[i] = 2*(state>>i&1) - 1
		}
		return spins
	})
}

// flips returns the bits of each set of spins, at each of its shifts round the lattice.
func (m Model) flips(steps [][]int) (flips []int, err error) {
	for k, step := range steps {
		for shift := range m.Len() {
			flip := 0
			for _, spin := range step {
				row, column := (spin/m.Side+shift/m.Side)%m.rows(), (spin%m.Side+shift)%m.Side
				if spin < 0 || spin >= m.Len() || flip>>(row*m.Side+column)&1 == 1 {
					return nil, fmt.Errorf("ising: Rule.Steps[%d] is %v: list different spins, from 0 to %d", k, step, m.Len()-1)
				}
				flip |= 1 << (row*m.Side + column)
			}
			flips = append(flips, flip)
		}
	}
	return flips, nil
}
