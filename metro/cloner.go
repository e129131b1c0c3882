package metro

import (
	"context"
	"reflect"

	"metrolab/metro/internal/ieee"
)

type clonerKey struct{}

// WithCloner returns a context under which the samplers run their chains on all cores.
//
// clone is given a user's function, such as a func(x, y float64) float64. It returns a function of
// the same type and with the same values, for the use of one goroutine, or ok = false if there is
// none because the function has side effects. It is called from the goroutine that called the
// sampler, once for each goroutine that will work, even if that is only the caller's own.
//
// Without a cloner, or if it declines, a function is only called from the calling goroutine. The
// draws are the same either way. A nil clone declines everything.
func WithCloner(ctx context.Context, clone func(f any) (private any, ok bool)) context.Context {
	return context.WithValue(ctx, clonerKey{}, clone)
}

// WithConcurrentCalls returns a context that declares the user's functions safe to call from
// several goroutines at once, so that the samplers run their chains on all cores.
func WithConcurrentCalls(ctx context.Context) context.Context {
	return WithCloner(ctx, func(f any) (any, bool) { return f, true })
}

// A copier gathers the user's functions for one goroutine.
type copier struct {
	clone  func(any) (any, bool)
	shared bool // some function has no copy, so only the calling goroutine may work
}

func newCopier(ctx context.Context) *copier {
	clone, _ := ctx.Value(clonerKey{}).(func(any) (any, bool))
	return &copier{clone: clone}
}

// privateCopy returns a copy of the function f if there is one, and else f.
func privateCopy[F any](c *copier, f F) F {
	if c.clone != nil {
		if private, ok := c.clone(f); ok && reflect.TypeOf(private) == reflect.TypeOf(f) {
			return private.(F)
		}
	}
	c.shared = true
	return f
}

// observables returns those of the walk, in the order of their names.
func (c *copier) observables(w *Walk) (all []observable) {
	for _, name := range w.observed() {
		all = append(all, observable{name, privateCopy(c, w.Observe[name])})
	}
	return all
}

// A directTarget is a target for one goroutine, whose function can be called with no wrapper.
type directTarget struct {
	Target
	line     func(x float64) float64 // one of the four is set
	plane    func(x, y float64) float64
	space    func(x, y, z float64) float64
	slice    func(x []float64) float64
	argument scratch // the copy of the point that slice is given
	sign     float64 // takes an energy or a log density to an energy
}

// energy converts a value of the function as [Target.EnergyAt] does, with no check.
func (t *directTarget) energy(value float64) float64 {
	if t.form == densityForm {
		return -ieee.Log(value)
	}
	return t.sign * value
}

func (c *copier) target(t Target) *directTarget {
	d := &directTarget{Target: t, sign: 1}
	if t.form == logDensityForm {
		d.sign = -1
	}
	f := reflect.ValueOf(privateCopy(c, t.original))
	var ok bool
	if d.line, ok = convert[func(float64) float64](f); ok {
		d.f, _ = onSlices(d.line)
	} else if d.plane, ok = convert[func(x, y float64) float64](f); ok {
		d.f, _ = onSlices(d.plane)
	} else if d.space, ok = convert[func(x, y, z float64) float64](f); ok {
		d.f, _ = onSlices(d.space)
	} else {
		d.slice, _ = convert[func([]float64) float64](f)
		d.argument = newScratch(t.dim)
		d.f = func(x []float64) float64 { return d.slice(d.argument.copyOf(x)) }
	}
	return d
}
