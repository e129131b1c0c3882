//go:build unix

package exec

import "golang.org/x/sys/unix"

// mapCode returns executable pages that hold the text.
func mapCode(text []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(text), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, text)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(pages)
		return nil, err
	}
	syncInstructions(pages)
	return pages, nil
}

func unmapCode(pages []byte) { _ = unix.Munmap(pages) }
