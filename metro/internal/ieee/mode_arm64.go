package ieee

// The fields FZ and RMode of the register FPCR.
const flushToZero, towardsZero = 1 << 24, 3 << 22

func floatMode() uint32
func setFloatMode(mode uint32)
