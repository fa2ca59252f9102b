package record

import (
	"clconform/internal/text/atomicfile"
	"clconform/reports"
)

// lockName is the file that a run locks.
const lockName = reports.FileName

func (f *Folder) unlock() error { return f.lock.Close() }

func (f *Folder) replace(text []byte) error { return atomicfile.Write(f.file.Name(), text, 0o666) }

func (f *Folder) truncateJournal() error { return f.journal.Truncate(f.earlier) }
