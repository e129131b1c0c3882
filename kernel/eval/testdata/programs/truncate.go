// Go leaves the conversion of a float that is out of range to the processor, and a cell follows it.
package main

import (
	"fmt"
	"math"
)

func convert[F float32 | float64](x F) {
	fmt.Println(x, int8(x), int16(x), int32(x), int64(x), uint8(x), uint16(x), uint32(x), uint64(x), uintptr(x))
}

func main() {
	for _, x := range []float64{0.9, 200.5, 70000, 1<<31 + 300, 1<<32 + 300, 1e12 + 7, 1 << 63, 1.5e19, 1 << 64, 1e30, math.Inf(1), math.NaN()} {
		for _, y := range []float64{x, -x} {
			convert(y)
			convert(float32(y))
		}
	}
}
