package bridge

import (
	"reflect"
	"slices"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

func (b *Bridge) addErrors(t Table) {
	t["errors.Is"] = errorsIs
	t["errors.As"] = b.errorsAs
	t["errors.Unwrap"] = func(err error) error {
		if unwrap, ok := dyn.MethodOf[func() error](err, "Unwrap"); ok {
			return unwrap()
		}
		return nil
	}
	t["reflect.DeepEqual"] = dyn.DeepEqual
}

// inTree reports whether err, or an error that it wraps, matches.
func inTree(err error, match func(error) bool) bool {
	for err != nil && !match(err) {
		machine.Current().Poll()
		if unwrap, ok := dyn.MethodOf[func() error](err, "Unwrap"); ok {
			err = unwrap()
			continue
		}
		unwrap, ok := dyn.MethodOf[func() []error](err, "Unwrap")
		return ok && slices.ContainsFunc(unwrap(), func(err error) bool { return inTree(err, match) })
	}
	return err != nil
}

func errorsIs(err, target error) bool {
	if err == nil || target == nil {
		return err == nil && target == nil
	}
	want := dyn.Unbox(target)
	return inTree(err, func(err error) bool {
		if got := dyn.Unbox(err); got.T == want.T && want.T.Comparable && dyn.Equal(got, want) {
			return true
		}
		is, ok := dyn.MethodOf[func(error) bool](err, "Is")
		return ok && is(target)
	})
}

func (b *Bridge) errorsAs(err error, target any) bool {
	if err == nil {
		return false
	}
	pointer := dyn.Unbox(target)
	switch {
	case pointer.T == nil:
		panic("errors: target cannot be nil")
	case pointer.T.Kind() != reflect.Pointer || pointer.V.IsNil():
		panic("errors: target must be a non-nil pointer")
	}
	want := pointer.T.Elem()
	if want.Kind() != reflect.Interface && want.Missing(dyn.For[error]()) != "" {
		panic("errors: *target must be interface or implement error")
	}
	return inTree(err, func(err error) bool {
		if v, ok := b.universe.Assert(err, want); ok {
			pointer.Deref().Set(v)
			return true
		}
		as, ok := dyn.MethodOf[func(any) bool](err, "As")
		return ok && as(target)
	})
}
