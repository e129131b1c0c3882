package atomicfile

import (
	"bytes"

	"github.com/natefinch/atomic"
)

// Write makes content the file at path. An existing file keeps its permissions.
func Write(path string, content []byte) error {
	return atomic.WriteFile(path, bytes.NewReader(content))
}
