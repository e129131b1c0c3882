package metro

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro/internal/ieee"
)

// An Estimate is a mean with its Monte Carlo standard error, which allows for autocorrelation.
// The error is NaN if the draws are constant or too few.
type Estimate struct {
	Mean, Error float64
	// HeavyTail says that rare large values decide the mean, so that neither number can be trusted.
	HeavyTail bool
}

// String gives the mean as far as the second digit of its error, as in 1.234 ± 0.012.
func (e Estimate) String() string {
	if e.HeavyTail {
		return Estimate{Mean: e.Mean, Error: e.Error}.String() + " (heavy tail: do not trust it)"
	}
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
	return r.diagnostics[r.Dim()+i]().estimate()
}

type observable struct {
	name string
	f    func([]float64) float64
}

const maxBatches = 1024

// A runningTally sums one observable along one chain. It keeps the means of at most maxBatches
// batches of steps, whose spread and autocorrelation give the error.
type runningTally struct {
	origin float64 // the first value; sums are of distances from it
	sum    float64
	// The squares are of the distances in a unit that none exceeds, so that they neither overflow nor
	// underflow. It is a power of two, and perUnit is its inverse.
	squares, perUnit float64
	extremes         [4]struct{ low, high float64 } // of the distances, in each quarter of the batches
	steps            int

	batchSteps int
	batchSum   float64
	batches    []float64
}

func newRunningTally(steps int) runningTally {
	size := (steps-1)/maxBatches + 1
	return runningTally{perUnit: 1 / ieee.MinNormal, batchSteps: size, batches: make([]float64, 0, steps/size)}
}

func (t *runningTally) observe(o observable, b *block, argument scratch) error {
	extremes := &t.extremes[len(t.extremes)*len(t.batches)/(cap(t.batches)+1)]
	for n := range b.steps {
		v := o.f(argument.copyOf(b.state(n)))
		if !(math.Abs(v) <= math.MaxFloat64) {
			return fmt.Errorf("metro: the observable %q is %v at %s: it must be finite", o.name, v, formatPoint(b.state(n)))
		}
		if t.steps == 0 {
			t.origin = v
		}
		v -= t.origin
		if v < extremes.low || v > extremes.high {
			extremes.low, extremes.high = min(extremes.low, v), max(extremes.high, v)
			t.enlargeUnit(v)
		}
		scaled := v * t.perUnit
		t.sum, t.squares, t.batchSum = t.sum+v, t.squares+scaled*scaled, t.batchSum+v
		if t.steps++; t.steps == (len(t.batches)+1)*t.batchSteps {
			t.batches, t.batchSum = append(t.batches, t.origin+t.batchSum/float64(t.batchSteps)), 0
		}
	}
	return nil
}

// enlargeUnit makes the unit of the squares at least the size of distance.
func (t *runningTally) enlargeUnit(distance float64) {
	_, exponent := math.Frexp(distance)
	perUnit := min(t.perUnit, math.Ldexp(1, -exponent))
	ratio := perUnit / t.perUnit
	t.squares, t.perUnit = t.squares*ratio*ratio, perUnit
}

func (t *runningTally) mean() float64 { return t.origin + t.sum/float64(t.steps) }

// rmsAbout returns the root mean square of the distances of the values from centre.
func (t *runningTally) rmsAbout(centre float64) float64 {
	shift := t.sum / float64(t.steps) * t.perUnit
	variance := max(t.squares/float64(t.steps)-shift*shift, 0)
	return math.Hypot(math.Sqrt(variance)/t.perUnit, t.mean()-centre)
}

// batches returns the batch means of observable i in each chain.
func (r *Run) batches(i int) (batches [][]float64) {
	for _, c := range r.chains {
		batches = append(batches, c.tallies[i].batches)
	}
	return batches
}

// diagnoseObservable pools the tallies of observable i. R-hat and the Pareto k are those of the batch
// means, since the mean of a batch has a heavy tail just when its terms do. The bulk ESS is that of
// the mean, and there is no tail ESS.
func (r *Run) diagnoseObservable(i int) Diagnostics {
	var means []float64
	for _, c := range r.chains {
		means = append(means, c.tallies[i].mean())
	}
	d := Diagnose(r.batches(i)...)
	d.Mean = pooledMean([][]float64{means})
	norm := 0.0
	for _, c := range r.chains {
		norm = math.Hypot(norm, c.tallies[i].rmsAbout(d.Mean))
	}
	steps := float64(r.walk.Steps)
	total := steps * float64(len(means))
	d.SD = norm * math.Sqrt(steps/(total-1))
	d.ESSMean = (d.SD / d.MCSE) * (d.SD / d.MCSE)
	d.ESSBulk, d.ESSTail, d.Tau = d.ESSMean, math.NaN(), total/d.ESSMean
	d.HeavyTail = d.HeavyTail && !r.reachesBound(i, d.Mean)
	return d
}

// reachesBound reports whether several parts of the run take observable i to the same extreme.
// The batch means cannot show that: those of a bounded quantity that is rarely far from 0, such as
// the indicator of a rare event, spread out like a heavy tail.
func (r *Run) reachesBound(i int, mean float64) bool {
	var reaches []float64
	for _, c := range r.chains {
		t := &c.tallies[i]
		for _, e := range t.extremes {
			reaches = append(reaches, max(t.origin+e.high-mean, mean-t.origin-e.low))
		}
	}
	slices.Sort(reaches)
	// On a tail with k = 1, the third farthest is within 5% of the farthest in one run of 400.
	return reaches[len(reaches)-3] > 0.95*reaches[len(reaches)-1]
}
