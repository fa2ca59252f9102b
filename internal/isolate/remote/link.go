package remote

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clconform/internal/text/plain"
)

// link is one run of the user's command, with the agent at its other end.
type link struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output io.ReadCloser
	said   lastText // the command's standard error, and the lines that came before the agent's
	exited chan struct{}

	requests *queue[request]
	shared   int          // how many of the target's shares were sent; see shares.sendNew
	silence  atomic.Int64 // the number of heartbeat periods since the target last showed life

	mu          sync.Mutex
	connections map[int]*connection
	lastID      int
	err         error // why the link is down
}

// startLink starts the command. The link goes down if the target is silent for longer than the limit.
func startLink(cmd *exec.Cmd, silenceLimit time.Duration) (l *link, err error) {
	l = &link{
		cmd: cmd, exited: make(chan struct{}), requests: newQueue[request](), connections: map[int]*connection{},
	}
	cmd.Stderr = &l.said
	if l.input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if l.output, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go l.watch(silenceLimit)
	return l, nil
}

// watch counts ticks and not time, so that Ctrl-Z does not take the link down.
func (l *link) watch(limit time.Duration) {
	for l.down() == nil {
		time.Sleep(heartbeatPeriod)
		if time.Duration(l.silence.Add(1))*heartbeatPeriod > limit {
			l.fail(fmt.Errorf("it was silent for %v", limit))
		}
	}
}

// isLate tells whether the news from the target is too old to judge a worker by.
func (l *link) isLate() bool { return l.silence.Load() > 3 }

func (l *link) Read(p []byte) (int, error) {
	n, err := l.output.Read(p)
	l.silence.Store(0)
	return n, err
}

// copyExecutable counts its progress as a sign of life, because the target prints nothing meanwhile.
func (l *link) copyExecutable(content []byte) error {
	for len(content) > 0 {
		n, err := l.input.Write(content[:min(len(content), 64<<10)])
		if err != nil {
			return err
		}
		l.silence.Store(0)
		content = content[n:]
	}
	return nil
}

// awaitAgent reads lines until the agent starts. A login may print any text before it.
func (l *link) awaitAgent(lines *bufio.Reader, executable []byte) error {
	const maxBanner = 1 << 20
	for total := 0; total < maxBanner; {
		raw, err := lines.ReadSlice('\n')
		total += len(raw)
		switch line := strings.TrimSpace(string(raw)); {
		case line == agentMarker:
			return nil
		case line == copyMarker:
			err = l.copyExecutable(executable)
		case line != "":
			_, _ = l.said.Write(raw) // it cannot fail
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return errEnded
		}
	}
	return errors.New("the command prints without end")
}

var errEnded = errors.New("the command has ended")

// serve passes messages until the link is down.
func (l *link) serve(requests *gob.Encoder, events *gob.Decoder, store func(*file)) {
	go func() {
		// If a write fails, the events end too, after the last ones have been read.
		for r, ok := l.requests.take(); ok && requests.Encode(r) == nil; {
			r, ok = l.requests.take()
		}
	}()
	for {
		var e event
		if err := events.Decode(&e); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			l.fail(errEnded)
			return
		} else if err != nil {
			l.fail(fmt.Errorf("its data is damaged: %w", err))
			return
		}
		l.mu.Lock()
		c := l.connections[e.ID]
		l.mu.Unlock()
		if e.File != nil {
			store(e.File)
		} else if c != nil {
			c.receive(e)
		}
	}
}

func (l *link) send(r request) { l.requests.put(r) }

// newConnection gives a connection that has an ID, but no worker yet.
func (l *link) newConnection() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	c := &connection{link: l, id: l.lastID, events: newQueue[event]()}
	c.replies.next = c.nextReply
	l.connections[c.id] = c
	if l.err != nil {
		c.events.close()
	}
	return c
}

func (l *link) forget(c *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.connections, c.id)
}

// down is nil while the link works.
func (l *link) down() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// fail takes the link down. If it is called again, the first reason stays.
func (l *link) fail(reason error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return
	}
	l.err = reason
	l.requests.close()
	for _, c := range l.connections {
		c.events.close()
	}
	go l.endCommand()
}

// endCommand gives the agent a moment to remove its files.
func (l *link) endCommand() {
	defer close(l.exited)
	_ = l.input.Close()
	kill := time.AfterFunc(2*time.Second, func() { _ = l.cmd.Cancel() })
	defer kill.Stop()
	_ = l.cmd.Wait() // it also closes the output, and the reason is known already
}

// close takes the link down, and tells why it went down, with what the command has printed.
func (l *link) close(reason error) error {
	l.fail(reason)
	<-l.exited
	if said := l.said.String(); said != "" {
		return fmt.Errorf("%w, and it printed: %s", l.down(), said)
	}
	return l.down()
}

// lastText keeps the end of what is written to it.
type lastText struct {
	mu   sync.Mutex
	text []byte
}

func (t *lastText) Write(p []byte) (int, error) {
	const kept = 600
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

func (t *lastText) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return plain.Line(strings.Join(strings.Fields(string(t.text)), " "))
}
