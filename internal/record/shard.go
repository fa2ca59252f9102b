package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"clconform/internal/text/atomicfile"
)

// shardName is the file that lists a shard's cases. With it, a later release can resume the shard even if it would
// divide the cases differently.
const shardName = "shard.txt"

// SaveShard lists the cases of the folder's shard.
func (f *Folder) SaveShard(names []string) error {
	text := strings.Join(names, "\n") + "\n"
	return f.saveError(atomicfile.Write(filepath.Join(f.dir, shardName), []byte(text), 0o666))
}

// ReadShard returns the names that [Folder.SaveShard] saved in a folder, or none if the folder has no such list.
func ReadShard(dir string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(dir, shardName))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return strings.Fields(string(text)), err
}
