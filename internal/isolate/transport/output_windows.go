package transport

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
)

// output reads what a worker process prints, and keeps the end of it.
//
// The worker prints to files. Unlike a pipe, a file can be read without blocking, and also by the worker itself; see
// [system.RedirectStdout].
type output struct {
	stdout, stderr stream
	closed         chan struct{}

	mu       sync.Mutex
	last     []byte // the end of the output
	total    int    // how many bytes were read since last was emptied
	keepsAll bool   // keep the whole output, not only its end
	all      []byte // all that was printed since it was last taken
}

// stream is a file to which the worker writes.
type stream struct {
	writer *os.File // it shares its position with the worker
	reader *os.File
	read   int64
}

func (s *stream) open(name string) (err error) {
	if s.writer, err = os.Create(name); err == nil {
		s.reader, err = os.Open(name)
	}
	return err
}

func (o *output) streams() []*stream { return []*stream{&o.stdout, &o.stderr} }

func (o *output) open(folder worker.Folder, options Options) error {
	o.keepsAll, o.closed = options.KeepOutput, make(chan struct{})
	return errors.Join(
		o.stdout.open(filepath.Join(string(folder), "stdout")), o.stderr.open(filepath.Join(string(folder), "stderr")))
}

// watch calls onFlood when the worker has printed too much. It returns when the output is closed.
func (o *output) watch(onFlood func()) {
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-o.closed:
			return
		case <-ticks:
		}
		o.mu.Lock()
		o.readPending()
		total := o.total
		o.mu.Unlock()
		if total > FloodLimit {
			onFlood()
		}
	}
}

// readPending reads what has been added to the files. The caller holds the lock.
func (o *output) readPending() {
	for _, s := range o.streams() {
		added, _ := io.ReadAll(io.NewSectionReader(s.reader, s.read, FloodLimit+1)) // a closed file adds nothing
		s.read, o.total = s.read+int64(len(added)), o.total+len(added)
		added = system.FromTextMode(added)
		if o.keepsAll {
			o.all = append(o.all, added...)
		}
		o.last = append(o.last, added[max(0, len(added)-tailBytes):]...)
		o.last = append(o.last[:0], o.last[max(0, len(o.last)-tailBytes):]...)
	}
}

// Reset also empties files that have grown large. The worker is between two cases.
func (o *output) Reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.readPending()
	o.last, o.total = o.last[:0], 0
	for _, s := range o.streams() {
		if s.read > 1<<20 && s.writer.Truncate(0) == nil {
			s.read, _ = s.writer.Seek(0, io.SeekStart) // a file can always seek
		}
	}
}

func (o *output) Tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.readPending()
	return string(o.last)
}

func (o *output) Take() (all []byte) {
	if !o.keepsAll {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.readPending()
	all, o.all = o.all, nil
	return all
}

// close may be called again, and after a failed open.
func (o *output) close() {
	if o.stdout.reader.Close() == nil {
		close(o.closed)
	}
	_, _, _ = o.stdout.writer.Close(), o.stderr.reader.Close(), o.stderr.writer.Close()
}
