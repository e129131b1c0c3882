package metro

import (
	"fmt"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// A Profile is a function on the states of a chain that is never negative.
type Profile struct {
	// Chain is the chain on whose states it is defined.
	Chain *Chain
	// Name says what the values are.
	Name string
	// Values has an element for each state: NaN at a removed one, and where [Evolve] could not find
	// it. It can overflow or underflow.
	Values []float64
	// LogValues holds their logarithms.
	LogValues []float64

	unknown wide.Float // bounds what the values that are not known add to the mean
}

// profile takes a value for each node of the network.
func (c *Chain) profile(name string, v []wide.Float) (*Profile, error) {
	p := &Profile{
		Chain: c, Name: name,
		Values:    c.core.Field(math.NaN(), func(i int) float64 { return v[i].Float64() }),
		LogValues: c.core.Field(math.NaN(), func(i int) float64 { return v[i].Log() }),
	}
	if err := c.core.CheckWalls(name, p.LogValues...); err != nil {
		return nil, err
	}
	return p, nil
}

// plainProfile takes a function of the nodes that needs no more range than a float64 has.
func (c *Chain) plainProfile(name string, f func(i int) float64) *Profile {
	p := &Profile{Chain: c, Name: name, Values: c.core.Field(math.NaN(), f)}
	p.LogValues = c.core.Field(math.NaN(), func(i int) float64 { return ieee.Log(p.Values[c.core.Live.Member(int32(i))]) })
	return p
}

// At returns the value in the cell that holds a point. It panics if the point is outside the box.
func (p *Profile) At(x ...float64) float64 { return p.Values[p.Chain.StateAt(x...)] }

// Mean returns the mean of the values under π. It is NaN if those that are not known could matter.
func (p *Profile) Mean() float64 { return math.Exp(p.logMean()) }

func (p *Profile) logMean() float64 {
	sum := math.Inf(-1)
	for state, logPi := range p.Chain.LogPi() {
		switch l := p.LogValues[state]; {
		case math.IsInf(l, 1):
			return l
		case !math.IsNaN(l):
			sum = network.LogAdd(sum, logPi+l)
		case p.Values[state] > 0: // right only to an absolute error
			sum = network.LogAdd(sum, logPi+ieee.Log(p.Values[state]))
		}
	}
	if p.unknown.Log() > sum+math.Log(flow.Tolerance) {
		return math.NaN()
	}
	return sum
}

// String gives the greatest value, where it is, and the mean.
func (p *Profile) String() string {
	if p == nil || p.Chain == nil {
		return "empty profile"
	}
	top := p.peak()
	return fmt.Sprintf("%s: greatest %s at %s, mean %s under π", p.Name, formatLog(p.LogValues[top]), p.Chain.core.Name(top), formatLog(p.logMean()))
}

// peak returns the first state with the greatest value.
func (p *Profile) peak() int {
	top := p.Chain.core.Live.Member(0)
	for state, l := range p.LogValues {
		if l > p.LogValues[top] || math.IsNaN(p.LogValues[top]) && !math.IsNaN(l) {
			top = state
		}
	}
	return top
}
