package gonumbridge

import (
	"gonum.org/v1/gonum/mat"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/machine"
)

// addMaybe lets mat see the value of a panic, which a cell's function wraps.
func addMaybe(t bridge.Table) {
	t[gonumPath+"/mat.Maybe"] = func(f func()) error { return mat.Maybe(func() { unwrapMatPanic(f) }) }
	t[gonumPath+"/mat.MaybeFloat"] = maybe[float64]
	t[gonumPath+"/mat.MaybeComplex"] = maybe[complex128]
}

func maybe[T float64 | complex128](f func() T) (result T, err error) {
	err = mat.Maybe(func() { unwrapMatPanic(func() { result = f() }) })
	return result, err
}

func unwrapMatPanic(f func()) {
	if p := machine.Current().Try(f); p != nil {
		if e, ok := p.Value.(mat.Error); ok {
			panic(e)
		}
		panic(p)
	}
}
