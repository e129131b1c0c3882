package footprint

import (
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
)

// Listed returns the names in the tables, for the test that can import the bindings.
func Listed() []string { return slices.Sorted(maps.Keys(estimates)) }

// Unexported holds a value of each listed type that has no exported name.
var Unexported = []any{moreland.BlackBody(), moreland.SmoothBlueRed()}

// Small returns an argument of a type for which no function needs much memory.
func Small(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	for _, x := range []any{mat.NewSymDense(2, nil), mat.NewVecDense(2, nil), mat.NewTriDense(2, mat.Upper, nil), plotter.XYs{{}}, plotter.Values{1}, big.NewInt(3)} {
		if reflect.TypeOf(x).AssignableTo(t) {
			v.Set(reflect.ValueOf(x))
			return v
		}
	}
	switch {
	case v.CanInt():
		v.SetInt(2)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
	case t.Kind() == reflect.Slice:
		v = reflect.Append(v, Small(t.Elem()))
	}
	return v
}

func TestAnUnlistedFunctionMayCopyItsArguments(t *testing.T) {
	text := []reflect.Value{reflect.ValueOf("twelve bytes")}
	if got := Of("strings.ToUpper", reflect.TypeOf(strings.ToUpper))(text); got != 12 {
		t.Errorf("ToUpper needs %v bytes", got)
	}
	if Of("strings.Contains", reflect.TypeOf(strings.Contains)) != nil {
		t.Error("Contains has an estimate")
	}
}
