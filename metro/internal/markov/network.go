package markov

import "metrolab/metro/internal/network"

// FromNetwork returns the chain with the given finite log masses, which it takes over, and edges.
func FromNetwork(logMass []float64, edges []network.Edge) *Chain {
	return newChain(logMass, func(logMass []float64, _ network.Subset) *network.Network {
		return network.FromEdges(logMass, edges)
	})
}
