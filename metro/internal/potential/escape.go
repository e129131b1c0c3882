package potential

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/green"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

const (
	// rateTolerance is the relative distance at which the two bounds on the rate of escape agree.
	rateTolerance = 1e-12
	// A solve that lowers the logarithm of that distance by less than leastGain has met the rounding.
	leastGain = 0.1
	// tieTolerance is that at which the rates of two pieces count as equal. It allows for the rounding
	// of their log masses.
	tieTolerance = 1e-11
	// A shift stops this fraction short of the lower bound, so that every state is still killed.
	shiftMargin = 1e-6
	// A new factor costs about solvesPerFactor solves, and is considered after every solvesPerTrial.
	solvesPerFactor, solvesPerTrial = 12, 3
	// A slope that the chain drifts down takes solves in proportion to its length, and a tail takes one
	// for every twelve digits. maxSolves allows for long ones of both.
	maxSolves = 100_000
)

// An Escape is the least eigenvalue of I - M restricted to a set, with its eigenfunction φ.
type Escape struct {
	Rate wide.Float
	// Density has, for each node of the set, the quasi-stationary law over the mass. It is a multiple of
	// φ on the pieces of the set that are left most slowly, and 0 on the others.
	Density []wide.Float
	// Slowest counts those pieces. Where it exceeds 1 they are weighted as in the limit from π.
	Slowest int
	// Doubt estimates the error that a near tie between parts of one piece leaves in Density, and names their nodes.
	Doubt Doubt
}

// QuasiStationary finds the escape from a set of nodes.
//
// It is inverse iteration on positive vectors. For u = Gf the rate lies between the least and the
// greatest of f/u (Collatz and Wielandt), and the iteration ends when those agree. So φ is as accurate
// where it is tiny as where it is not. If it is slow, the lower bound becomes a shift (Noda). That needs
// no subtraction in the elimination either: Doob's transform by u is a chain that is killed at the rate
// f/u, and the shift only lowers that rate.
func QuasiStationary(ctx context.Context, c *markov.Chain, inside []int32) (Escape, error) {
	g, logKill := c.Net.Restrict(inside), logExitRates(c.Net, inside)
	open := make([]bool, g.Pieces)
	for i, p := range g.Piece {
		open[p] = open[p] || !math.IsInf(logKill[i], -1)
	}
	if closed := slices.Index(open, false); closed >= 0 {
		state := c.Live.Member(inside[slices.Index(g.Piece, int32(closed))])
		return Escape{}, fmt.Errorf("metro: the chain never leaves the region from %s: leave out some state that it can reach", c.Name(state))
	}
	it := &nodaIteration{g: g, tilt: ones(g.Len())}
	if err := it.run(ctx, logKill); err != nil {
		return Escape{}, markov.SolverError(ctx, err)
	}
	escape := it.result(c.Net, inside)
	if err := c.CheckEigenvalue(escape.Rate); err != nil {
		return Escape{}, err
	}
	doubt, err := it.eigenpair(ctx).Doubt()
	if err != nil {
		return Escape{}, markov.SolverError(ctx, err)
	}
	escape.Doubt = Doubt{doubt.Error, inside[doubt.Far], inside[doubt.Centre]}
	return escape, nil
}

// logExitRates returns for each node of a set the logarithm of its rate of moves out of the set.
func logExitRates(g *network.Network, inside []int32) []float64 {
	member := make([]bool, g.Len())
	for _, i := range inside {
		member[i] = true
	}
	logRates := slices.Repeat([]float64{math.Inf(-1)}, len(inside))
	for k, i := range inside {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if !member[g.To[e]] {
				logRates[k] = network.LogAdd(logRates[k], g.LogRate(i, e))
			}
		}
	}
	return logRates
}

// A nodaIteration works on a killed chain whose eigenvalues are those sought, less the shift, and whose
// eigenfunctions are those sought, over the tilt. It iterates on all the pieces of the chain at once.
type nodaIteration struct {
	g     *network.Network
	op    *green.Operator
	mass  []wide.Float
	shift wide.Float
	tilt  []wide.Float

	u, ratio []wide.Float // the latest iterate, with a maximum of 1 in each piece, and f/u
	pieces   []rateBounds
	least    wide.Float // of the Rayleigh quotients
}

// rateBounds enclose the least eigenvalue of one piece. The Rayleigh quotient is an upper bound too.
type rateBounds struct{ lower, rayleigh, upper wide.Float }

func (it *nodaIteration) run(ctx context.Context, logKill []float64) error {
	if err := it.factor(ctx, logKill); err != nil {
		return err
	}
	before, sinceFactor := math.Inf(1), 0
	for range maxSolves {
		if err := it.step(ctx); err != nil {
			return err
		}
		logSpread, lower := it.spread()
		toGo := logSpread - math.Log(rateTolerance)
		// The error of φ is the spread over the distance to the next eigenvalue. That distance is of the
		// order of the shifted eigenvalue, so the iteration goes on to that scale while it still gains.
		if toGo <= 0 && (toGo <= it.least.Div(it.shift.Add(it.least)).Log() || before-logSpread < leastGain) {
			return nil
		}
		if err := progress.Report(ctx, "finding the quasi-stationary law", logSpread/math.Log(rateTolerance)); err != nil {
			return err
		}
		slow := toGo > max(solvesPerFactor*(before-logSpread), 0)
		before = logSpread
		// A shift must at least halve the eigenvalue, and is useless once that is lost in the rounding.
		if sinceFactor++; sinceFactor >= solvesPerTrial && slow && it.least.Less(lower.Scale(2)) && it.shift.Scale(rateTolerance).Less(it.least) {
			if err := it.shiftBy(ctx, lower.Scale(1-shiftMargin)); err != nil {
				return err
			}
			sinceFactor = 0
		}
	}
	return fmt.Errorf("the quasi-stationary law has not settled after %d solves: %w: use a coarser grid or a smaller region", maxSolves, eigen.ErrNotConverged)
}

// factor starts the iteration on it.g afresh.
func (it *nodaIteration) factor(ctx context.Context, logKill []float64) (err error) {
	it.u, it.mass, it.op = ones(it.g.Len()), masses(it.g), nil
	it.op, err = green.Killed(ctx, it.g, logKill)
	return err
}

// step applies the Green function, and updates the bounds.
func (it *nodaIteration) step(ctx context.Context) error {
	f := it.u
	u, err := it.op.ApplyLocal(ctx, f)
	if err != nil {
		return err
	}
	type sums struct{ peak, energy, norm wide.Float }
	totals := make([]sums, it.g.Pieces)
	it.u, it.ratio, it.pieces = u, f, make([]rateBounds, it.g.Pieces)
	for i, p := range it.g.Piece {
		b, t := &it.pieces[p], &totals[p]
		weight := it.mass[i].Mul(u[i])
		t.energy.Accumulate(weight.Mul(f[i]))
		t.norm.Accumulate(weight.Mul(u[i]))
		t.peak = wide.Max(t.peak, u[i])
		it.ratio[i] = f[i].Div(u[i])
		if b.upper = wide.Max(b.upper, it.ratio[i]); b.lower.IsZero() || it.ratio[i].Less(b.lower) {
			b.lower = it.ratio[i]
		}
	}
	for p, t := range totals {
		b := &it.pieces[p]
		if b.rayleigh = t.energy.Normal().Div(t.norm.Normal()); p == 0 || b.rayleigh.Less(it.least) {
			it.least = b.rayleigh
		}
	}
	for i, p := range it.g.Piece {
		u[i] = u[i].Div(totals[p].peak)
	}
	return nil
}

// mayBeSlowest reports whether a piece with this lower bound could have the least rate, or tie for it.
func (it *nodaIteration) mayBeSlowest(lower wide.Float) bool {
	return lower.Sub(it.least).Less(it.shift.Add(it.least).Scale(tieTolerance))
}

// spread returns the logarithm of the greatest relative distance between the bounds of a piece that
// may be the slowest, and the least of the lower bounds.
func (it *nodaIteration) spread() (logSpread float64, lower wide.Float) {
	var widest wide.Float
	lower = it.pieces[0].lower
	for _, b := range it.pieces {
		if lower = wide.Min(lower, b.lower); it.mayBeSlowest(b.lower) {
			widest = wide.Max(widest, b.upper.Sub(b.lower))
		}
	}
	return widest.Div(it.shift.Add(lower)).Log(), lower
}

// shiftBy passes to Doob's transform by the latest iterate, less a shift that is below its killing rates.
func (it *nodaIteration) shiftBy(ctx context.Context, shift wide.Float) error {
	logKill := make([]float64, len(it.u))
	for i, u := range it.u {
		logKill[i] = it.ratio[i].Sub(shift).Log()
		it.tilt[i] = it.tilt[i].Mul(u)
	}
	it.g, it.shift = it.g.Tilt(it.u), it.shift.Add(shift)
	return it.factor(progress.With(ctx, nil), logKill)
}

// result projects the constant 1 on the eigenfunctions of the slowest pieces, under the masses of the
// whole network, and scales that to a probability.
func (it *nodaIteration) result(whole *network.Network, inside []int32) Escape {
	escape := Escape{Rate: it.shift.Add(it.least), Density: make([]wide.Float, len(inside))}
	sum, squares := make([]wide.Float, it.g.Pieces), make([]wide.Float, it.g.Pieces)
	for i, p := range it.g.Piece {
		phi := it.tilt[i].Mul(it.u[i])
		weight := wide.Exp(whole.LogMass[inside[i]]).Mul(phi)
		escape.Density[i], sum[p], squares[p] = phi, sum[p].Add(weight), squares[p].Add(weight.Mul(phi))
	}
	scale := make([]wide.Float, it.g.Pieces)
	var total wide.Float
	for p, b := range it.pieces {
		if it.mayBeSlowest(b.lower) {
			scale[p] = sum[p].Div(squares[p])
			total = total.Add(scale[p].Mul(sum[p]))
			escape.Slowest++
		}
	}
	for i, p := range it.g.Piece {
		escape.Density[i] = escape.Density[i].Mul(scale[p]).Div(total)
	}
	return escape
}

// eigenpair centres each of the slowest pieces where Doob's transform has the greatest mass.
func (it *nodaIteration) eigenpair(ctx context.Context) Eigenpair {
	e := Eigenpair{U: it.u, Shifted: it.least, Rate: it.shift.Add(it.least), Centre: make([]int32, len(it.u))}
	e.Solve = func(f []wide.Float) ([]wide.Float, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return it.op.ApplyLocal(ctx, f)
	}
	centres, peaks := make([]int32, it.g.Pieces), make([]wide.Float, it.g.Pieces)
	for i, p := range it.g.Piece {
		if mass := it.mass[i].Mul(it.u[i]).Mul(it.u[i]); peaks[p].Less(mass) {
			centres[p], peaks[p] = int32(i), mass
		}
	}
	for p, b := range it.pieces {
		if it.mayBeSlowest(b.lower) {
			e.Spread = wide.Max(e.Spread, b.upper.Sub(b.lower))
		} else {
			centres[p] = -1
		}
	}
	for i, p := range it.g.Piece {
		e.Centre[i] = centres[p]
	}
	return e
}

func ones(n int) []wide.Float { return slices.Repeat([]wide.Float{wide.From(1)}, n) }

func masses(g *network.Network) []wide.Float {
	mass := make([]wide.Float, g.Len())
	for i, l := range g.LogMass {
		mass[i] = wide.Exp(l)
	}
	return mass
}
