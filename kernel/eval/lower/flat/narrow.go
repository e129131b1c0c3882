package flat

import "reflect"

// fromFloat converts a float to each integer type of less than 64 bits. yaegi and reflect go by way
// of 64 bits, which gives another result than compiled Go does for a value out of range.
var fromFloat = map[reflect.Kind]func(values) reflect.Value{
	reflect.Int8: truncate[int8], reflect.Int16: truncate[int16], reflect.Int32: truncate[int32],
	reflect.Uint8: truncate[uint8], reflect.Uint16: truncate[uint16], reflect.Uint32: truncate[uint32],
}

func truncate[I int8 | int16 | int32 | uint8 | uint16 | uint32](args values) reflect.Value {
	return reflect.ValueOf(I(args[0].Float()))
}
