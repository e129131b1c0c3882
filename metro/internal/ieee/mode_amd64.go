package ieee

// The fields FTZ and RC of the register MXCSR.
const flushToZero, towardsZero = 1 << 15, 3 << 13

func floatMode() uint32
func setFloatMode(mode uint32)
