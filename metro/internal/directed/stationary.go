package directed

import (
	"context"
	"slices"

	"metrolab/metro/internal/wide"
)

// stationary finds π from the mean time spent at each state between visits to the first of its class.
func (c *Chain) stationary(ctx context.Context) ([]wide.Float, error) {
	one := wide.From(1)
	if c.permutesRates() {
		return c.normalised(slices.Repeat([]wide.Float{one}, c.Len())), nil
	}
	mass := make([]wide.Float, c.Len())
	if len(c.Closed)+len(c.Transient) < c.Len() { // or else every closed class is one state
		for _, root := range c.Closed {
			to, rate := c.out.row(root)
			for k, j := range to {
				mass[j] = rate[k]
			}
		}
		g, err := c.Green(ctx, slices.Concat(c.Closed, c.Transient))
		if err != nil {
			return nil, err
		}
		if mass, err = g.Occupation(ctx, mass); err != nil {
			return nil, err
		}
	}
	for _, root := range c.Closed {
		mass[root] = one
	}
	return c.normalised(mass), nil
}

// permutesRates reports whether the rates into each state are those out of it in another order, as in a walk
// on a group, whose elimination would fill in. Then π is uniform. Equal sums would not prove that, since
// their rounding could hide the small rates that share π out between wells.
func (c *Chain) permutesRates() bool {
	if !slices.Equal(c.out.start, c.in.start) {
		return false
	}
	var a, b []wide.Float
	for i := range int32(c.Len()) {
		_, out := c.out.row(i)
		_, in := c.in.row(i)
		a, b = append(a[:0], out...), append(b[:0], in...)
		slices.SortFunc(a, compare)
		slices.SortFunc(b, compare)
		if slices.CompareFunc(a, b, compare) != 0 {
			return false
		}
	}
	return true
}

// normalised scales masses, in place, so that each closed class has its share of the recurrent states.
func (c *Chain) normalised(mass []wide.Float) []wide.Float {
	classes := slices.Max(c.class) + 1
	total, size := make([]wide.Float, classes), make([]float64, classes)
	for i, k := range c.class {
		total[k] = total[k].Add(mass[i])
		size[k]++
	}
	for k := range total {
		total[k] = total[k].Scale(float64(c.Len()-len(c.Transient)) / size[k])
	}
	for i, k := range c.class {
		if !mass[i].IsZero() {
			mass[i] = mass[i].Div(total[k])
		}
	}
	return mass
}
