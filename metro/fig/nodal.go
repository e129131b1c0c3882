package fig

import (
	"image/color"
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/internal/ieee"
)

// signed returns φ with 0 wherever rounding may have chosen its sign: where it is tiny beside its
// norm, which is 1, or beside its neighbours, as on a line of symmetry. A tiny value that satisfies
// the eigenvalue equation is kept: that in a well with nearly all of the mass is tiny, and right.
func signed(c *metro.Chain, phi []float64) []float64 {
	const (
		noise     = 1e-9 // well above the solver's error
		agreement = 1e-6 // of the two sides of the equation, which rounding errors miss by about their size
	)
	// quotient returns ((I-M)φ)/φ at a state, and the probability of leaving it.
	quotient := func(state int) (q, leaving float64) {
		for next, logMove := range c.LogMoves(state) {
			move := math.Exp(logMove)
			q, leaving = q+move*(1-phi[next]/phi[state]), leaving+move
		}
		return q, leaving
	}
	// The eigenvalue is read off where πφ² is greatest, since φ is most accurate there.
	peak, greatest := 0, math.Inf(-1)
	for state, logPi := range c.LogPi() {
		if l := logPi + 2*ieee.Log(math.Abs(phi[state])); l > greatest && finite(l) {
			peak, greatest = state, l
		}
	}
	eigenvalue, _ := quotient(peak)

	clean := slices.Clone(phi)
	for state, v := range phi {
		scale := 1.0
		for next := range c.LogMoves(state) {
			if size := math.Abs(phi[next]); size > scale && finite(size) && phi[next]*v < 0 {
				scale = size
			}
		}
		if math.Abs(v) < noise*scale {
			if q, leaving := quotient(state); !(math.Abs(q-eigenvalue) < agreement*leaving) {
				clean[state] = 0
			}
		}
	}
	return clean
}

// nodalDomains numbers the sets of states that the chain can cross without a change in the sign of
// φ: 1, 2, ... where it is positive, and -1, -2, ... where it is negative. Zero and NaN stay as they are.
func nodalDomains(c *metro.Chain, phi []float64) (domains []float64, n int) {
	domains = make([]float64, len(phi))
	var positive, negative float64
	for seed, v := range phi {
		switch {
		case domains[seed] != 0:
			continue
		case v > 0:
			positive++
			domains[seed] = positive
		case v < 0:
			negative++
			domains[seed] = -negative
		default:
			domains[seed] = v
			continue
		}
		for stack := []int{seed}; len(stack) > 0; {
			state := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for next := range c.LogMoves(state) {
				if domains[next] == 0 && phi[next]*math.Copysign(1, v) > 0 {
					domains[next], stack = domains[seed], append(stack, next)
				}
			}
		}
	}
	return domains, int(positive + negative)
}

// drawDomains colours each domain: in shades of red where φ is positive, and of blue where it is negative.
func (m *mode) drawDomains(domains []float64, fixed, cell int) (f *Figure) {
	note := ""
	if slices.Contains(domains, 0) {
		note = "(not counted: where φ is too small to have a sign)"
	}
	if !m.flat() {
		f = m.figure()
		f.x.note = note
		return splitBySign(f, f.series[0], domains)
	}
	shades := [...]float64{0.7, 0.35, 0.9, 0.52, 0.2}
	for state, d := range domains {
		if d != 0 && !math.IsNaN(d) {
			domains[state] = math.Copysign(shades[(int(math.Abs(d))-1)%len(shades)], d)
		}
	}
	f = m.heatMap(domains, fixed, cell)
	f.x.note = note
	f.bar.centre(1)
	f.bar, f.about = nil, []string{"a map with the positive domains in reds and the negative ones in blues"}
	return f
}

// splitBySign draws a series of one value for each state in grey, under its parts of each sign.
func splitBySign(f *Figure, whole *series, signs []float64) *Figure {
	whole.color = color.NRGBA(missingColor)
	for i, name := range []string{"negative", "positive"} {
		part, present := slices.Clone(whole.y), false
		for state, sign := range signs {
			if sign*float64(2*i-1) > 0 {
				present = true
			} else {
				part[state] = math.NaN()
			}
		}
		if present {
			f.add(&series{mark: whole.mark, x: whole.x, y: part, name: name}).Color(seriesColors[i])
		}
	}
	return f
}

// drawNodes draws the density with the zeros of φ over it, and says how it has scaled the density.
func (m *mode) drawNodes(c *metro.Chain, phi []float64, fixed, cell int) (f *Figure, name string) {
	density, floor := relativeDensity(c)
	name = "π/π_{max}"
	if floor < 0 {
		name = "log₁₀ " + name
	}
	if !m.flat() {
		f = (&mode{values: density, shape: m.shape, lo: m.lo, hi: m.hi}).figure()
		if len(m.shape) != 1 {
			return splitBySign(f, f.series[0], phi), name
		}
		if x, y := zerosAlong(c, f.series[0], phi); x != nil {
			f.Scatter(x, y).Named("zeros")
		}
		return f, name
	}
	f = m.heatMap(density, fixed, cell)
	if floor < 0 {
		f.ColorLim(floor, 0)
	} else {
		f.ColorLim(0, 1)
	}
	g, _, _ := m.section(phi, fixed, cell)
	g.joinEnds(c, fixed)
	f.cells.joinEnds(c, fixed)
	if x, y := g.isolines(0); x != nil {
		f.add(&series{x: x, y: y, width: 2.5 * px, about: "the nodal line over it"}).Color(seriesColors[1])
	}
	return f, name
}

// relativeDensity returns π over its greatest value. If most of that would look like zero, it
// returns the common logarithms, and a negative floor for their colour scale.
func relativeDensity(c *metro.Chain) (values []float64, floor float64) {
	values = withoutRemoved(c, c.LogPi())
	live := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(live)
	top := live[len(live)-1]
	logarithmic := live[len(live)/2]-top < math.Log(0.01)
	for state, l := range values {
		if values[state] = (l - top) / math.Ln10; !logarithmic {
			values[state] = math.Exp(l - top)
		}
	}
	if logarithmic {
		floor = math.Floor((live[len(live)/3] - top) / math.Ln10)
	}
	return values, floor
}

// zerosAlong returns the points of a curve over the cells of a line or a ring at which φ changes sign.
func zerosAlong(c *metro.Chain, curve *series, phi []float64) (x, y []float64) {
	lo, hi := c.Box()
	n, steps := len(phi), len(phi)
	if c.IsPeriodic(0) { // go on round to the first state with a sign
		steps += 1 + slices.IndexFunc(phi, func(v float64) bool { return v != 0 })
	}
	last := -1 // the latest state with a sign
	for step := range steps {
		switch v := phi[step%n]; {
		case math.IsNaN(v):
			last = -1
		case v != 0:
			if last >= 0 && (v > 0) != (phi[last] > 0) {
				t := linearScale{}.Normalize(phi[last], v, 0)
				at := extent{lo: curve.x[last], hi: curve.x[step%n] + float64(step/n)*(hi[0]-lo[0])}.at(t)
				if at > hi[0] {
					at -= hi[0] - lo[0]
				}
				x, y = append(x, at), append(y, extent{lo: curve.y[last], hi: curve.y[step%n]}.at(t))
			}
			last = step % n
		}
	}
	return x, y
}
