package ops

import "reflect"

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64
}

// Converter returns a compiled func(From) To, for a float and a number, or for an unsigned
// integer of 64 bits and a float. Go leaves the result for a float that is out of
// range to the processor, and package reflect does not give what gc's code does.
func Converter(from, to reflect.Kind) any {
	switch from {
	case reflect.Float32:
		return converters[float32]()[to]
	case reflect.Float64:
		return converters[float64]()[to]
	}
	return converters[uint64]()[to]
}

func convert[From, To number](x From) To { return To(x) }

func converters[From number]() map[reflect.Kind]any {
	return map[reflect.Kind]any{
		reflect.Int: convert[From, int], reflect.Uint: convert[From, uint], reflect.Uintptr: convert[From, uintptr],
		reflect.Int8: convert[From, int8], reflect.Uint8: convert[From, uint8],
		reflect.Int16: convert[From, int16], reflect.Uint16: convert[From, uint16],
		reflect.Int32: convert[From, int32], reflect.Uint32: convert[From, uint32],
		reflect.Int64: convert[From, int64], reflect.Uint64: convert[From, uint64],
		reflect.Float32: convert[From, float32], reflect.Float64: convert[From, float64],
	}
}
