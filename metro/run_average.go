package metro

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// An Estimate is a mean with its Monte Carlo standard error, which allows for autocorrelation.
// The error is NaN if the draws are constant or too few.
type Estimate struct{ Mean, Error float64 }

// String gives the mean as far as the second digit of its error, as in 1.234 ± 0.012.
func (e Estimate) String() string {
	mean := formatEstimate(e.Mean, e.Error)
	if _, decimals, _ := strings.Cut(mean, "."); e.Error > 0 && !strings.Contains(mean, "e") {
		return fmt.Sprintf("%s ± %.*f", mean, len(decimals), e.Error)
	}
	return mean + " ± " + formatCell("%#.2g", e.Error)
}

// Average returns the mean over every step, thinned out or not, of a function in Walk.Observe.
// It panics if there is none of that name.
func (r *Run) Average(name string) Estimate {
	i := slices.Index(r.walk.observed(), name)
	if i < 0 {
		panic(fmt.Sprintf("metro: the run did not observe %q: Walk.Observe names %q", name, r.walk.observed()))
	}
	d := r.averages[i]()
	return Estimate{d.Mean, d.MCSE}
}

type observable struct {
	name string
	f    func([]float64) float64
}

const maxBatches = 1024

// A runningTally sums one observable along one chain. It keeps the means of at most maxBatches
// batches of steps, whose spread and autocorrelation give the error.
type runningTally struct {
	origin       float64 // the first value; sums are of distances from it
	sum, squares float64
	steps        int

	batchSteps int
	batchSum   float64
	batches    []float64
}

func newRunningTally(steps int) runningTally {
	size := (steps-1)/maxBatches + 1
	return runningTally{batchSteps: size, batches: make([]float64, 0, steps/size)}
}

func (t *runningTally) observe(o observable, b *block) error {
	for n := range b.steps {
		v := o.f(b.state(n))
		if !(math.Abs(v) <= math.MaxFloat64) {
			return fmt.Errorf("metro: the observable %q is %v at %s: it must be finite", o.name, v, formatPoint(b.state(n)))
		}
		if t.steps == 0 {
			t.origin = v
		}
		v -= t.origin
		t.sum, t.squares, t.batchSum = t.sum+v, t.squares+v*v, t.batchSum+v
		if t.steps++; t.steps == (len(t.batches)+1)*t.batchSteps {
			t.batches, t.batchSum = append(t.batches, t.origin+t.batchSum/float64(t.batchSteps)), 0
		}
	}
	return nil
}

func (t *runningTally) mean() float64 { return t.origin + t.sum/float64(t.steps) }

// diagnoseObservable pools the tallies of observable i. R-hat is that of the batch means, the bulk
// ESS is that of the mean, and there is no tail ESS.
func (r *Run) diagnoseObservable(i int) Diagnostics {
	var batches [][]float64
	var means []float64
	for _, c := range r.chains {
		batches, means = append(batches, c.tallies[i].batches), append(means, c.tallies[i].mean())
	}
	d := Diagnose(batches...)
	d.Mean = pooledMean([][]float64{means})
	steps, squares := float64(r.walk.Steps), 0.0
	for k, c := range r.chains {
		t := &c.tallies[i]
		squares += max(t.squares-t.sum*t.sum/steps, 0) + steps*(means[k]-d.Mean)*(means[k]-d.Mean)
	}
	total := steps * float64(len(means))
	d.SD = math.Sqrt(squares / (total - 1))
	d.ESSMean = (d.SD / d.MCSE) * (d.SD / d.MCSE)
	d.ESSBulk, d.ESSTail, d.Tau = d.ESSMean, math.NaN(), total/d.ESSMean
	return d
}
