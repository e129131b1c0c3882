package budget

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHuge asks for transparent huge pages, from the first page boundary in s.
func adviseHuge[T any](s []T) {
	const hugePage = 2 << 20 // on amd64, and on arm64 with pages of 4 kB
	size := len(s) * int(unsafe.Sizeof(s[0]))
	if size < hugePage {
		return
	}
	start := unsafe.Pointer(&s[0])
	toPage := -uintptr(start) % uintptr(os.Getpagesize())
	// This is only advice: the memory is as good if the kernel declines.
	_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[toPage:], unix.MADV_HUGEPAGE)
}
