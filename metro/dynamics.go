package metro

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/mixing"
	"metrolab/metro/internal/wide"
)

// MaxWorstStartStates is the size of the largest chain that is followed from every start at once.
const MaxWorstStartStates = mixing.MaxDenseStates

// Dynamics says where a chain starts, how its time runs, and how its distance from π is measured. The zero
// value is the worst start, in total variation and in continuous time, where the kernel is H_t = exp(-t(I - M)).
type Dynamics struct {
	// From starts the chain in a region, with π conditioned on it: most often in one cell.
	From Region
	// Law starts it from a law, proportional to these weights for its states.
	Law []float64
	// Discrete counts whole steps, so that the kernel is M^t.
	Discrete bool
	// Absolute lets [Evolve] settle for an absolute error of 1e-10 in each probability. That is faster,
	// and leaves no NaN in Values, but the small ones are noise.
	Absolute bool
	// Distance is that of [MixingTimeOf], [Converge] and [ConvergeAt].
	Distance Distance
}

func (d Dynamics) worst() bool { return d.From.members == nil && d.Law == nil }

// String names the start and the kind of time.
func (d Dynamics) String() string {
	start, clock := d.From.String(), "continuous"
	if d.worst() {
		start = "the worst start"
	} else if d.Law != nil {
		start = "the given law"
	}
	if d.Discrete {
		clock = "discrete"
	}
	return fmt.Sprintf("from %s, in %s time", start, clock)
}

// question returns what package mixing is asked.
func (d Dynamics) question(ctx context.Context, c *Chain) (q mixing.Question, err error) {
	q = mixing.Question{Discrete: d.Discrete, Distance: d.Distance.kind()}
	if !d.worst() {
		q.Start, err = d.wideStart(ctx, c)
	}
	return q, err
}

// start returns the initial law on the nodes of the network: nil for the worst start.
func (d Dynamics) start(ctx context.Context, c *Chain) ([]float64, error) {
	if d.worst() {
		return nil, nil
	}
	exact, err := d.wideStart(ctx, c)
	law := make([]float64, len(exact))
	for i, p := range exact {
		law[i] = p.Float64()
	}
	return law, err
}

// wideStart is like start, but nothing underflows. The dynamics must have a start.
func (d Dynamics) wideStart(ctx context.Context, c *Chain) ([]wide.Float, error) {
	if d.Law == nil {
		states, err := d.From.on(ctx, c)
		if err != nil {
			return nil, err
		}
		return c.core.Conditioned(states), nil
	}
	if d.From.members != nil {
		return nil, errors.New("metro: the start has both From and Law: give one of them")
	}
	if len(d.Law) != c.core.Size {
		return nil, fmt.Errorf("metro: the Law has %d weights, and the chain has %d states", len(d.Law), c.core.Size)
	}
	law := make([]wide.Float, c.core.Net.Len())
	var total wide.Float
	for state, p := range d.Law {
		switch i := c.core.Live.State(state); {
		case i < 0 && math.Abs(p) > 0:
			return nil, fmt.Errorf("metro: the Law has weight %v at %s, where the density is zero", p, c.core.Name(state))
		case i < 0: // a Profile is NaN there
		case math.IsNaN(p):
			return nil, fmt.Errorf("metro: the Law has weight NaN at %s: it must be a number, as all are that Evolve gives with Absolute set", c.core.Name(state))
		case p < 0 || p > math.MaxFloat64:
			return nil, fmt.Errorf("metro: the Law has weight %v at %s: it must be finite and not negative", p, c.core.Name(state))
		default:
			law[i] = wide.From(p)
			total = total.Add(law[i])
		}
	}
	if total.IsZero() {
		return nil, errors.New("metro: the Law is zero everywhere: give some state a positive weight")
	}
	for i, p := range law {
		law[i] = p.Div(total)
	}
	return law, nil
}

func (d Dynamics) checkTime(t float64) error {
	if !(t >= 0 && t <= flow.MaxTime) {
		return fmt.Errorf("metro: the time is %v: it must be from 0 to %g", t, flow.MaxTime)
	}
	if d.Discrete && t != math.Floor(t) {
		return fmt.Errorf("metro: the time is %v: in discrete time it must be a whole number", t)
	}
	return nil
}

// checkTimes checks the list of times that a function was given.
func (d Dynamics) checkTimes(caller string, times []float64) error {
	if len(times) == 0 {
		return fmt.Errorf("metro: %s has 0 times: give at least one", caller)
	}
	for i, t := range times {
		if err := d.checkTime(t); err != nil {
			return err
		}
		if i > 0 && t < times[i-1] {
			return fmt.Errorf("metro: %s has times[%d] = %v after %v: give them in ascending order", caller, i, t, times[i-1])
		}
	}
	return nil
}
