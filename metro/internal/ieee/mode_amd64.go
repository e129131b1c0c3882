package ieee

// flushToZero is the bit FTZ of the register MXCSR.
const flushToZero = 1 << 15

func floatMode() uint32
func setFloatMode(mode uint32)
