package transport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/worker"
)

// ErrTemporaryFolder marks a worker that could not be given a folder.
var ErrTemporaryFolder = errors.New("set " + temporaryVariable + " to a folder that exists and has free space")

// newFolder makes the temporary folder of a worker, the child process that runs a driver. Some drivers crash if another
// is loaded too, so its list of vendors has only one.
func newFolder(library string) (worker.Folder, error) {
	dir, err := os.MkdirTemp(absolute(os.TempDir()), "clconform-")
	folder := worker.Folder(dir)
	if err == nil {
		err = errors.Join(
			os.Mkdir(folder.Work(), 0o700),
			os.Mkdir(folder.Vendors(), 0o700),
			os.WriteFile(folder.Vendors()+"driver.icd", []byte(library+"\n"), 0o600),
		)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return "", fmt.Errorf("cannot make a temporary folder (%w): %w", err, ErrTemporaryFolder)
	}
	return folder, nil
}

// The limits on the files that a driver writes during a case and that are saved with its result.
const (
	maxDumps     = 32
	maxDumpBytes = 32 << 20
)

// dumps reads the files that the driver has written to its folder since a time, and names those over the limits.
func dumps(folder worker.Folder, since time.Time) (files []harness.File, tooLarge []string) {
	const timeResolution = 10 * time.Millisecond // the times of files lag behind the clock
	bytesLeft := int64(maxDumpBytes)
	work := os.DirFS(folder.Work())
	_ = fs.WalkDir(work, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		info, err := entry.Info()
		if err != nil || info.ModTime().Before(since.Add(-timeResolution)) {
			return nil
		}
		if len(files) == maxDumps || info.Size() > bytesLeft {
			tooLarge = append(tooLarge, path)
		} else if content, err := fs.ReadFile(work, path); err == nil {
			files = append(files, harness.File{Name: strings.ReplaceAll(path, "/", "_"), Content: content})
			bytesLeft -= info.Size()
		}
		return nil
	})
	return files, tooLarge
}
