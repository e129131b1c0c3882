package flat

import "reflect"

// multiplyComplex multiplies in float64, as gc does. The conversions keep each product rounded: on
// arm64, the one in yaegi is compiled to fused operations.
func multiplyComplex(args values) reflect.Value {
	x, y := args[0].Complex(), args[1].Complex()
	re := float64(real(x)*real(y)) - float64(imag(x)*imag(y))
	im := float64(real(x)*imag(y)) + float64(imag(x)*real(y))
	return reflect.ValueOf(complex(re, im)).Convert(args[0].Type())
}
