package memlimit

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestProbesDoNotFillTheMemory(t *testing.T) {
	const limit = 64 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	full := make(chan bool, 1)
	probing(func() bool {
		probes := make([]byte, 2*limit)
		go func() { full <- Full() }()
		time.Sleep(200 * time.Millisecond) // for Full to answer, if it does not wait
		runtime.KeepAlive(probes)
		return true
	})
	if <-full {
		t.Error("the memory is full, though it held nothing but probes")
	}
}
