package record

import (
	"errors"
	"os"

	"clconform/internal/text/atomicfile"
	"clconform/reports"
)

// lockName is the file that a run locks. A lock on the results themselves would keep everybody from reading them.
const lockName = reports.FileName + ".lock"

func (f *Folder) unlock() error {
	err := f.lock.Close()
	_ = os.Remove(f.lock.Path()) // it fails if another run has the file open
	return err
}

// replace closes the results for a moment, because Windows cannot replace a file that is open.
func (f *Folder) replace(text []byte) error {
	name := f.file.Name()
	replaced := errors.Join(f.file.Close(), atomicfile.Write(name, text, 0o666))
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err == nil {
		f.file = file
	}
	return errors.Join(replaced, err)
}

// truncateJournal goes by the name, because Windows does not truncate through a handle that appends.
func (f *Folder) truncateJournal() error { return os.Truncate(f.journal.Name(), f.earlier) }
