package atomicfile

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write is like [os.WriteFile].
func Write(name string, content []byte, permissions os.FileMode) error {
	return renameio.WriteFile(name, content, permissions)
}

// Create makes a temporary file beside name.
func Create(name string) (Pending, error) {
	return renameio.NewPendingFile(name,
		renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
}
