package isolate

import (
	"io"
	"strings"
	"sync"
	"time"
)

const (
	floodLimit = 64 << 20 // bytes that one case may print
	tailBytes  = 2000
	tailLines  = 12
)

// output drains what a worker prints, and keeps the end of it.
type output struct {
	closed chan struct{}

	mu    sync.Mutex
	last  []byte
	total int
}

func capture(pipe io.Reader, flooded func()) *output {
	o := &output{closed: make(chan struct{})}
	go func() {
		defer close(o.closed)
		for chunk := make([]byte, 64<<10); ; {
			n, err := pipe.Read(chunk)
			if o.add(chunk[:n]) > floodLimit {
				flooded()
			}
			if err != nil {
				return
			}
		}
	}()
	return o
}

func (o *output) add(chunk []byte) (total int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.total += len(chunk)
	o.last = append(o.last, chunk[max(0, len(chunk)-tailBytes):]...)
	o.last = append(o.last[:0], o.last[max(0, len(o.last)-tailBytes):]...)
	return o.total
}

func (o *output) reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last, o.total = o.last[:0], 0
}

// tail gives the last lines of a worker that has ended.
func (o *output) tail() string {
	select {
	case <-o.closed:
	case <-time.After(200 * time.Millisecond):
	}
	return o.recent()
}

// recent gives the last lines that have arrived.
func (o *output) recent() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(string(o.last)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
