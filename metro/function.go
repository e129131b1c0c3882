package metro

import "reflect"

// onSlices returns f as a function of a slice, and its dimension: 0 if f does not tell.
// The result is nil if f is.
func onSlices[F Function](f F) (func([]float64) float64, int) {
	v := reflect.ValueOf(f)
	if v.IsNil() {
		return nil, 0
	}
	if g, ok := convert[func(float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0]) }, 1
	}
	if g, ok := convert[func(x, y float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0], x[1]) }, 2
	}
	if g, ok := convert[func(x, y, z float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0], x[1], x[2]) }, 3
	}
	g, _ := convert[func([]float64) float64](v)
	return g, 0
}

// convert strips the name from a function type, which a type switch cannot do.
func convert[G Function](v reflect.Value) (G, bool) {
	plain := reflect.TypeFor[G]()
	if !v.CanConvert(plain) {
		return nil, false
	}
	return reflect.TypeAssert[G](v.Convert(plain))
}
