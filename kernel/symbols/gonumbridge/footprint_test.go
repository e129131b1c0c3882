package gonumbridge

import (
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"metrolab/kernel/eval/footprint"
)

func estimate(name string, f any, args ...any) float64 {
	var call []reflect.Value
	for i, x := range args {
		v := reflect.New(reflect.TypeOf(f).In(i)).Elem()
		v.Set(reflect.ValueOf(x))
		call = append(call, v)
	}
	return Extension.Estimates[gonumPath+"/"+name](call)
}

func TestEstimatesMatchWhatGonumStores(t *testing.T) {
	a, b := mat.NewDense(3, 5, nil), mat.NewDense(5, 7, nil)
	for name, f := range map[string]func(m *mat.Dense, a, b mat.Matrix){"Mul": (*mat.Dense).Mul, "Kronecker": (*mat.Dense).Kronecker} {
		result := new(mat.Dense)
		got := estimate("mat.Dense."+name, f, result, a, b)
		if f(result, a, b); got != float64(8*len(result.RawMatrix().Data)) {
			t.Errorf("%s needs %v bytes for %d numbers", name, got, len(result.RawMatrix().Data))
		}
		if again := estimate("mat.Dense."+name, f, result, a, b); again != 0 {
			t.Errorf("%s into a matrix of the right size needs %v bytes", name, again)
		}
	}

	band := mat.NewBandDense(9, 6, 2, 1, nil).RawBand().Data
	if got := estimate("mat.NewBandDense", mat.NewBandDense, 9, 6, 2, 1, []float64(nil)); got != float64(8*len(band)) {
		t.Errorf("NewBandDense needs %v bytes for %d numbers", got, len(band))
	}

	want := float64(len(combin.Combinations(9, 4)) * (footprint.SliceHeader + 4*8))
	if got := estimate("stat/combin.Combinations", combin.Combinations, 9, 4); got < want-1 || got > want+1 {
		t.Errorf("Combinations needs %v bytes, want %v", got, want)
	}
}
