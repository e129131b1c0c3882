package bridge

import (
	"bytes"
	"strings"

	"metrolab/kernel/eval/machine"
)

// addBuffers checks that there is room before a buffer grows. An estimate would do that too, but
// would keep machine code from calling these directly, and loops write a few bytes at a time.
func addBuffers(t Table) {
	reserve := func(name string, factor float64, length, capacity, more int) {
		if more > capacity-length {
			machine.ReserveFor(name, factor*float64(capacity)+float64(more))
		}
	}
	t["strings.Builder.WriteString"] = func(b *strings.Builder, s string) (int, error) {
		reserve("strings.Builder.WriteString", 1.25, b.Len(), b.Cap(), len(s))
		return b.WriteString(s)
	}
	t["bytes.Buffer.WriteString"] = func(b *bytes.Buffer, s string) (int, error) {
		reserve("bytes.Buffer.WriteString", 2, b.Len(), b.Cap(), len(s))
		return b.WriteString(s)
	}
}
