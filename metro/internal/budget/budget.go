// Package budget refuses work that cannot fit in memory, and allocates the large arrays of
// work that can.
package budget

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"github.com/pbnjay/memory"
)

// machine is the memory of the computer, or of the container if that is less.
var machine = sync.OnceValue(func() float64 {
	limit := float64(memory.TotalMemory())
	if limit == 0 { // unknown on this system
		limit = math.Inf(1)
	}
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if text, err := os.ReadFile(file); err == nil {
			if bytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
				limit = min(limit, bytes)
			}
		}
	}
	return limit
})

// Check fails if a task needs more bytes than the machine has, or than GOMEMLIMIT allows.
func Check(task string, bytes float64) error {
	if limit := min(machine(), float64(debug.SetMemoryLimit(-1))); bytes > limit {
		return fmt.Errorf("%s needs about %s of memory, and there is %s: use fewer states", task, format(bytes), format(limit))
	}
	return nil
}

func format(bytes float64) string {
	for _, unit := range []string{"MB", "GB"} {
		if bytes < 999.5e6 {
			return fmt.Sprintf("%.3g %s", bytes/1e6, unit)
		}
		bytes /= 1000
	}
	return fmt.Sprintf("%.3g TB", bytes/1e6)
}

// Make is make([]T, n), on huge pages where the system has them. Faulting in small pages
// otherwise costs as much as the arithmetic done on them.
func Make[T any](n int) []T {
	s := make([]T, n)
	adviseHuge(s)
	return s
}
