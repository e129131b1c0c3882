//go:build unix && !arm64

package exec

// syncInstructions has nothing to do on amd64, whose instruction cache follows the stores.
func syncInstructions([]byte) {}
