package isolate

import (
	"errors"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	floodLimit = 64 << 20 // bytes that one case may print
	pipeBytes  = 64 << 10 // all that a pipe holds
	tailBytes  = 16 << 10 // enough for the text of an abort to outlast a stack dump
)

// output drains what a worker prints, and keeps the end of it.
type output struct {
	pipe   syscall.RawConn // which does not block
	closed chan struct{}

	mu          sync.Mutex
	chunk, last []byte
	total       int
	keeps       bool
	kept        []byte // all that was printed since it was last taken
}

func capture(pipe syscall.RawConn, keeps bool, flooded func()) *output {
	o := &output{pipe: pipe, keeps: keeps, closed: make(chan struct{}), chunk: make([]byte, pipeBytes)}
	drain := func(fd uintptr) (ended bool) {
		for {
			n, total, err := o.take(fd)
			if total > floodLimit {
				flooded()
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

// take reads and keeps under one lock, so that no text is ever on its way from the pipe to last.
func (o *output) take(fd uintptr) (n, total int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if n, err = syscall.Read(int(fd), o.chunk); n > 0 {
		o.total += n
		if o.keeps {
			o.kept = append(o.kept, o.chunk[:n]...)
		}
		o.last = append(o.last, o.chunk[max(0, n-tailBytes):n]...)
		o.last = append(o.last[:0], o.last[max(0, len(o.last)-tailBytes):]...)
	}
	return n, o.total, err
}

func (o *output) reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last, o.total = o.last[:0], 0
}

// final gives the end of what a worker printed that has ended.
func (o *output) final() string {
	select {
	case <-o.closed:
	case <-time.After(200 * time.Millisecond):
	}
	return o.tail()
}

// tail gives the end of what was printed before the call.
func (o *output) tail() string {
	_ = o.pipe.Control(func(fd uintptr) { _, _, _ = o.take(fd) }) // an empty or closed pipe has nothing to add
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.last)
}

// recent gives the last lines that were printed before the call.
func (o *output) recent() string { return lastLines(o.tail()) }

// lastLines is as much as a message shows.
func lastLines(text string) string {
	const mostBytes, mostLines = 2000, 12
	lines := strings.Split(strings.TrimSpace(text[max(0, len(text)-mostBytes):]), "\n")
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}

// takeKept gives what was printed before the call, if that is kept.
func (o *output) takeKept() (kept []byte) {
	if !o.keeps {
		return nil
	}
	o.recent()
	o.mu.Lock()
	defer o.mu.Unlock()
	kept, o.kept = o.kept, nil
	return kept
}
