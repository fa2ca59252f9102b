package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"clconform/reports"
)

// shardName is the file that lists a shard's cases, so that a release which would cut others can still resume it.
const shardName = "shard.txt"

// SaveShard lists the cases of the folder's shard.
func (f *Folder) SaveShard(names []string) error {
	text := strings.Join(names, "\n") + "\n"
	return f.trouble(renameio.WriteFile(filepath.Join(f.dir, shardName), []byte(text), 0o666))
}

// Shard is how the run in a folder was cut.
type Shard struct {
	Names        []string // nil if they were not saved
	FirstRelease bool     // it was cut by the first release, which saved no names
}

// ReadShard tells how the run in a folder was cut. A folder without a readable run gives the zero value.
func ReadShard(dir string) (Shard, error) {
	file, err := os.Open(filepath.Join(dir, reports.FileName))
	if err != nil {
		return Shard{}, nil // Open says what is wrong, if anything
	}
	defer file.Close()
	reader, err := reports.NewReader(file)
	if err != nil || reader.Run.Shard.Count == 0 {
		return Shard{}, nil
	} else if reader.Run.Selection == nil {
		return Shard{FirstRelease: true}, nil
	}
	text, err := os.ReadFile(filepath.Join(dir, shardName))
	if errors.Is(err, os.ErrNotExist) {
		return Shard{}, nil
	}
	return Shard{Names: strings.Fields(string(text))}, err
}
