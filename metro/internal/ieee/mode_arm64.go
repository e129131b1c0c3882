package ieee

// flushToZero is the bit FZ of the register FPCR.
const flushToZero = 1 << 24

func floatMode() uint32
func setFloatMode(mode uint32)
