package transport

import (
	"errors"
	"sync"
	"syscall"
	"time"
)

const pipeBytes = 64 << 10 // the capacity of a pipe

// output reads what a worker process prints, and keeps the end of it.
type output struct {
	pipe   syscall.RawConn // reads from it do not block
	closed chan struct{}

	mu          sync.Mutex
	chunk, last []byte // the buffer for one read, and the end of the output
	total       int    // how many bytes were read since last was emptied
	keepsAll    bool   // keep the whole output, not only its end
	all         []byte // all that was printed since it was last taken
}

func capture(pipe syscall.RawConn, keepsAll bool, onFlood func()) *output {
	o := &output{pipe: pipe, keepsAll: keepsAll, closed: make(chan struct{}), chunk: make([]byte, pipeBytes)}
	drain := func(fd uintptr) (ended bool) {
		for {
			n, total, err := o.read(fd)
			if total > FloodLimit {
				onFlood()
			}
			if n <= 0 {
				return !errors.Is(err, syscall.EAGAIN)
			}
		}
	}
	go func() {
		defer close(o.closed)
		_ = pipe.Read(drain) // fails only once the pipe is closed
	}()
	return o
}

// read holds the lock while it reads, so that Tail never misses text that has left the pipe but is not yet stored.
func (o *output) read(fd uintptr) (n, total int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if n, err = syscall.Read(int(fd), o.chunk); n > 0 {
		o.total += n
		if o.keepsAll {
			o.all = append(o.all, o.chunk[:n]...)
		}
		o.last = append(o.last, o.chunk[max(0, n-tailBytes):n]...)
		o.last = append(o.last[:0], o.last[max(0, len(o.last)-tailBytes):]...)
	}
	return n, o.total, err
}

func (o *output) Reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last, o.total = o.last[:0], 0
}

// awaitEnd waits a moment for the last output of a worker that has ended.
func (o *output) awaitEnd() {
	select {
	case <-o.closed:
	case <-time.After(200 * time.Millisecond):
	}
}

// readPending reads what is in the pipe now, so that nothing which was printed before the call is missed.
func (o *output) readPending() {
	_ = o.pipe.Control(func(fd uintptr) { _, _, _ = o.read(fd) }) // an empty or closed pipe has nothing to add
}

func (o *output) Tail() string {
	o.readPending()
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.last)
}

func (o *output) Take() (all []byte) {
	if !o.keepsAll {
		return nil
	}
	o.readPending()
	o.mu.Lock()
	defer o.mu.Unlock()
	all, o.all = o.all, nil
	return all
}
