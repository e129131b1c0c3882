//go:build !amd64 && !arm64

package ieee

const flushToZero, towardsZero = 0, 0

func floatMode() uint32   { return 0 }
func setFloatMode(uint32) {}
