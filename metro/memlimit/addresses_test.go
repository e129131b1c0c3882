package memlimit

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"testing"
)

func TestProbesDoNotFillTheMemory(t *testing.T) {
	const limit = 64 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	full := make(chan bool, 1)
	probing(func() bool {
		probes := make([]byte, 2*limit)
		go func() { full <- Full() }()
		for len(full) == 0 && !waitsForLock() {
			runtime.Gosched()
		}
		runtime.KeepAlive(probes)
		return true
	})
	if <-full {
		t.Error("the memory is full, though it held nothing but probes")
	}
}

// waitsForLock reports whether some goroutine is blocked on a read lock.
func waitsForLock() bool {
	stacks := make([]byte, 1<<16)
	return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("[sync.RWMutex.RLock"))
}
