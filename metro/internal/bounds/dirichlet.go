package bounds

import (
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/wide"
)

// Dirichlet returns the Dirichlet form E(u).
func Dirichlet(c *markov.Chain, u []wide.Float) (energy wide.Float) {
	g := c.Net
	for i := range int32(len(u)) {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if j := g.To[e]; i < j {
				rise := u[j].Sub(u[i])
				energy = energy.Add(rise.Mul(rise).Mul(c.Flow(i, e)))
			}
		}
	}
	return energy
}
