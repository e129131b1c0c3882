package metro

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"metrolab/metro/internal/pcca"
)

// MaxSets is the most sets that [Metastable] looks for.
const MaxSets = 48

// A Partition divides the states of a chain into sets that it is slow to move between. They are numbered
// from 0 in order of falling probability.
type Partition struct {
	// Chain is the chain whose states are divided.
	Chain *Chain
	// Memberships holds for each set a combination χ of the slow eigenfunctions that is near 1 in the set
	// and near 0 in the others. They are never negative, and sum to 1. Values below 1e-9 are given as 0.
	Memberships []*Profile
	// Crispness is π(χ²)/π(χ) for each set. It is near 1 if the set is metastable.
	Crispness []float64
	// States lists for each set the states at which its membership is the greatest, ascending.
	States [][]int
	// Peaks holds the most probable state of each set.
	Peaks []int
	// Mass is the probability of each set. One too small for a float64 is NaN, and right in LogMass.
	Mass, LogMass []float64

	logFastest float64 // of the last eigenvalue that was used
}

// Metastable divides the states into k metastable sets, by PCCA+ on the constant and the k - 1 slowest
// eigenfunctions. Choose k so that the eigenvalue k of [Eigen] is far above the one before it. The sets
// are found however small those eigenvalues are, and however improbable the sets.
//
// It fails if the eigenvalues k - 1 and k are equal, or if the eigenfunctions do not tell k sets apart.
func Metastable(ctx context.Context, c *Chain, k int) (*Partition, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if n := c.core.Net.Len(); k < 2 || k > min(n, MaxSets) {
		return nil, fmt.Errorf("metro: cannot divide %d states into %d metastable sets: ask for at least 2, and at most %d or one for each state", n, k, MaxSets)
	}
	found, err := pcca.Find(ctx, &c.core, k)
	if err != nil {
		return nil, err
	}
	p := &Partition{Chain: c, Crispness: found.Crispness, logFastest: c.perUnit(found.Fastest).Log()}
	for set, nodes := range found.Sets {
		mass, chi, peak := found.Mass[set], found.Memberships[set], nodes[0]
		if err := c.core.CheckWalls("probability of a set", mass.Log()); err != nil {
			return nil, err
		}
		for _, i := range nodes {
			if c.core.LogMass(i) > c.core.LogMass(peak) {
				peak = i
			}
		}
		p.Memberships = append(p.Memberships, c.plainProfile(fmt.Sprintf("membership of set %d", set), func(i int) float64 { return chi[i] }))
		p.States, p.Peaks = append(p.States, c.core.Members(nodes)), append(p.Peaks, c.core.Live.Member(peak))
		p.Mass, p.LogMass = append(p.Mass, inRange(mass)), append(p.LogMass, mass.Log())
	}
	return p, ctx.Err()
}

// Set returns the states of set i as a region, as for [QuasiStationary].
func (p *Partition) Set(i int) Region {
	p.checkSet(i)
	r := States(p.States[i]...)
	r.name = fmt.Sprintf("set %d", i)
	return r
}

// Peak returns the most probable state of set i as a region. Between two peaks, [Reactive] counts only
// the transitions that are completed, whereas between two sets it counts every step across their border.
func (p *Partition) Peak(i int) Region {
	p.checkSet(i)
	r := States(p.Peaks[i])
	r.name = fmt.Sprintf("the peak of set %d", i)
	return r
}

func (p *Partition) checkSet(i int) {
	if i < 0 || i >= len(p.States) {
		panic(fmt.Sprintf("metro: set %d of a partition whose sets are 0 to %d", i, len(p.States)-1))
	}
}

// Warning is empty unless some set is too blurred to be called metastable.
func (p *Partition) Warning() string {
	const blurred = 0.8 // a little above the 3/4 of the two halves of a flat line
	if len(p.Crispness) == 0 || slices.Min(p.Crispness) > blurred {
		return ""
	}
	least := slices.Min(p.Crispness)
	return fmt.Sprintf("set %d has a crispness of only %.2f, and is hardly metastable: choose a number of sets after which the eigenvalues of Eigen jump",
		slices.Index(p.Crispness, least), least)
}

// Summary has a row for each set. A notebook shows it for the partition itself.
func (p *Partition) Summary() Table {
	if p == nil || p.Chain == nil {
		return Table{Title: "empty partition"}
	}
	t := Table{
		Title:  fmt.Sprintf("%d metastable sets, from the eigenvalues up to %s", len(p.States), formatLog(p.logFastest)),
		Header: []string{"set", "states", "peak", "probability", "crispness"},
	}
	for i, states := range p.States {
		t.Rows = append(t.Rows, []string{
			strconv.Itoa(i), strconv.Itoa(len(states)), p.Chain.core.Name(p.Peaks[i]), formatLog(p.LogMass[i]), fmt.Sprintf("%.4f", p.Crispness[i]),
		})
	}
	if warning := p.Warning(); warning != "" {
		t.Notes = []string{warning}
	}
	return t
}

// String is the text of [Partition.Summary].
func (p *Partition) String() string { return p.Summary().String() }
