package network

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Subset says which members of a larger collection are states. Its zero value has them all.
type Subset struct {
	members []int32 // of each state
	states  []int32 // of each member, or -1
}

// Support returns the subset on which the mass is not zero, and the log masses of its states,
// shifted to a maximum of 0. It overwrites its argument, which must have a finite element.
func Support(logMass []float64) (Subset, []float64) {
	var s Subset
	top := floats.Max(logMass)
	if slices.Contains(logMass, math.Inf(-1)) {
		s.states = make([]int32, len(logMass))
		for member, l := range logMass {
			s.states[member] = -1
			if !math.IsInf(l, -1) {
				s.states[member] = int32(len(s.members))
				logMass[len(s.members)] = l
				s.members = append(s.members, int32(member))
			}
		}
		logMass = logMass[:len(s.members)]
	}
	for i := range logMass {
		logMass[i] -= top
	}
	return s, logMass
}

// Member returns the member that is a given state.
func (s Subset) Member(state int32) int {
	if s.states == nil {
		return int(state)
	}
	return int(s.members[state])
}

// State returns the state that a member is, or -1.
func (s Subset) State(member int) int32 {
	if s.states == nil {
		return int32(member)
	}
	return s.states[member]
}
