package footprint

import (
	"image"
	"reflect"
	"strings"
	"testing"
)

func TestAnUnlistedFunctionMayCopyItsArguments(t *testing.T) {
	text := []reflect.Value{reflect.ValueOf("twelve bytes")}
	if estimate, copied := Of("strings.ToUpper", reflect.TypeOf(strings.ToUpper)); estimate(text) != 12 || len(copied) != 1 {
		t.Errorf("ToUpper needs %v bytes for the arguments %v", estimate(text), copied)
	}
	if estimate, _ := Of("strings.Contains", reflect.TypeOf(strings.Contains)); estimate != nil {
		t.Error("Contains has an estimate")
	}
}

func TestEstimatesMatchTheResults(t *testing.T) {
	words := []string{"one", "two", "three"}
	for _, c := range []struct {
		name string
		f    any
		args []any
		want int
	}{
		{"strings.Repeat", strings.Repeat, []any{"abc", 7}, len(strings.Repeat("abc", 7))},
		{"strings.Repeat", strings.Repeat, []any{"abc", -1}, 0}, // so that Repeat itself can panic
		{"strings.Join", strings.Join, []any{words, ""}, len(strings.Join(words, ""))},
		{"image.NewRGBA", image.NewRGBA, []any{image.Rect(1, 1, 8, 5)}, len(image.NewRGBA(image.Rect(1, 1, 8, 5)).Pix)},
	} {
		var call Call
		for _, x := range c.args {
			call = append(call, reflect.ValueOf(x))
		}
		estimate, _ := Of(c.name, reflect.TypeOf(c.f), Standard)
		if got := estimate(call); got != float64(c.want) {
			t.Errorf("%s%v needs %v bytes, want %d", c.name, c.args, got, c.want)
		}
	}
}
