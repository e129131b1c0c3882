//go:build unix

package atomicfile

import "github.com/google/renameio/v2"

// Write makes content the file at path. An existing file keeps its permissions.
func Write(path string, content []byte) error {
	return renameio.WriteFile(path, content, 0o666)
}
