// Package mistake remembers where a cell made the values and the errors of
// metrolab's packages.
//
// A target, a figure or a model keeps a bad input and reports it when it is used,
// perhaps cells later. Such a value must not fail the line that made it, since the
// cell may ask for its Err, or correct it with another method. So the line is
// recorded, and is added to the failure if there is one.
package mistake

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"metrolab/kernel/eval/machine"
)

// The import paths of metrolab's packages, and of the one whose functions fail a
// cell where the others return an error.
const (
	modulePrefix = "metrolab/"
	labPath      = "metrolab/kernel/lab"
)

var errorType = reflect.TypeFor[error]()

// IsOwn reports whether an import path is that of a package of metrolab's.
func IsOwn(pkgPath string) bool { return strings.HasPrefix(pkgPath, modulePrefix) }

// Watch returns a call of a compiled function, of the given package and type, that
// keeps the records. It returns nil if the function needs none.
func Watch(pkgPath string, f reflect.Type, call machine.Callable) machine.Callable {
	if !IsOwn(pkgPath) {
		return nil
	}
	last := f.NumOut() - 1
	returnsError, makes := last >= 0 && f.Out(last) == errorType, last == 0 && keepsMistakes(f.Out(0))
	if !returnsError && !makes && pkgPath != labPath {
		return nil
	}
	return func(t *machine.Thread, args []reflect.Value) (out []reflect.Value) {
		Using(t, args, func() { out = call(t, args) })
		if makes {
			noteValue(out[0], args, t.Site())
		} else if returnsError && !out[last].IsNil() {
			noteError(out[last].Interface().(error), args, t.Site())
		}
		return out
	}
}

// Using calls work. If that fails the cell, it records which of the values are
// the cause.
func Using(t *machine.Thread, values []reflect.Value, work func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		var failure *machine.Panic
		if errors.As(context.Cause(t.Context()), &failure) && failure.Fatal != nil {
			noteError(failure.Fatal, values, t.Site())
		}
	}()
	work()
	returned = true
}

// noteValue records a new value, unless its Err is nil.
func noteValue(v reflect.Value, args []reflect.Value, site *machine.Site) {
	r := record{Origin: Origin{Site: site}}
	if checked, ok := v.Interface().(checker); ok {
		if r.err = checked.Err(); r.err == nil {
			return
		}
		// A method passes on the mistake of its receiver, and a figure that of its parts.
		if earlier := originsOf(r.err, args); len(earlier) > 0 && earlier[0].Type == "" {
			r.Origin = earlier[0]
		}
	} else {
		r.Type = v.Type().String()
	}
	r.value = fingerprint(v)
	records.add(r, site)
}

// noteError records an error of metrolab's, with the origins of its cause.
func noteError(err error, args []reflect.Value, site *machine.Site) {
	records.add(record{err: err, returned: true, causes: originsOf(err, args)}, site)
}

// originsOf returns the origin of the mistake that err reports. Failing that, it
// returns those of the arguments that have no Err to say whether they are at fault.
func originsOf(err error, args []reflect.Value) (origins []Origin) {
	if r, ok := records.find(func(r *record) bool { return !r.returned && errors.Is(err, r.err) }); ok {
		return []Origin{r.Origin}
	}
	for _, v := range candidates(args) {
		key := fingerprint(v)
		r, known := records.find(func(r *record) bool { return !r.returned && r.value == key })
		checked, ok := v.Interface().(checker)
		switch {
		case !ok && known:
			origins = append(origins, r.Origin)
		case !ok || checked.Err() == nil || !strings.Contains(err.Error(), checked.Err().Error()):
		case known && r.err.Error() == checked.Err().Error():
			return []Origin{r.Origin}
		case v.Kind() != reflect.Pointer: // No call made it so. Behind a pointer, this very call may have.
			return []Origin{{}}
		}
	}
	return origins
}

// Origins returns the places in cells that led to an error.
func Origins(err error) []Origin {
	r, _ := records.find(func(r *record) bool { return errors.Is(err, r.err) && (!r.returned || len(r.causes) > 0) })
	return slices.DeleteFunc(append([]Origin{r.Origin}, r.causes...), func(o Origin) bool { return o.Site == nil })
}

// Now returns a mark for [ReturnedSince].
func Now() uint64 { return records.added.Load() }

// ReturnedSince reports whether err is, or wraps, an error that a function of
// metrolab's has returned since the mark was taken.
func ReturnedSince(mark uint64, err error) bool {
	if Now() == mark {
		return false
	}
	_, ok := records.find(func(r *record) bool { return r.returned && r.number > mark && errors.Is(err, r.err) })
	return ok
}
