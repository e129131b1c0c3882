package machine

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pbnjay/memory"
)

const (
	// Allocations below smallAllocation are left to the watch on the whole heap.
	smallAllocation = 16 << 20
	watchInterval   = 100 * time.Millisecond
	// goroutineSize is about what a goroutine of a cell takes, stack included.
	goroutineSize = 32 << 10
	gigabyte      = 1 << 30
)

// MemoryLimit is the number of bytes that cells may fill: three quarters of the
// machine's memory or of the container's.
var MemoryLimit = sync.OnceValue(func() uint64 {
	total := memory.TotalMemory()
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if text, err := os.ReadFile(file); err == nil {
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				total = min(total, limit)
			}
		}
	}
	return total / 4 * 3
})

func maxGoroutines() int { return int(MemoryLimit() / goroutineSize) }

func heapInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// fits reports whether more bytes fit, collecting garbage if that is needed.
func fits(more float64) bool {
	room := float64(MemoryLimit()) - more
	if room < 0 {
		return false
	}
	if float64(heapInUse()) <= room {
		return true
	}
	runtime.GC()
	return float64(heapInUse()) <= room
}

// Reserve ends the calling goroutine's run unless there is room for an
// allocation of the given number of bytes. Go would end the process.
func Reserve(bytes float64) {
	if bytes > smallAllocation && !fits(bytes) {
		Abort(fmt.Errorf("out of memory: cannot allocate %.3g GB; %.3g GB are in use and the limit is %.3g GB",
			bytes/gigabyte, float64(heapInUse())/gigabyte, float64(MemoryLimit())/gigabyte))
	}
}

// watchMemory stops the run if it fills the memory in small steps. A cell that
// adds nothing is left alone, so that the user can always free something.
func (r *Run) watchMemory() (stop func()) {
	done := make(chan struct{})
	timer := time.AfterFunc(watchInterval, func() {
		start := heapInUse()
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if heapInUse() > start+smallAllocation && !fits(0) {
				r.stop(fmt.Errorf("out of memory: the notebook's values fill the limit of %.3g GB; set a large variable to nil to free it",
					float64(MemoryLimit())/gigabyte))
				return
			}
		}
	})
	return func() {
		timer.Stop()
		close(done)
	}
}
