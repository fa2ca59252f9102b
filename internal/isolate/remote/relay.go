package remote

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
)

// relay is the agent's side of one worker. It gives the worker one request at a time, although the host may send jobs
// ahead. So it can tell which output and which dumps belong to a job.
type relay struct {
	agent   *agent
	id      int
	process transport.Connection
	input   *queue[[]byte]

	requests, replies *messages
	jobBegan          time.Time
	killed, flooded   atomic.Bool

	mu        sync.Mutex
	busySince time.Time // zero while the worker has no request
}

func (a *agent) open(id int, r *openRequest) (w *relay, err error) {
	w = &relay{agent: a, id: id, input: newQueue[[]byte](), jobBegan: time.Now()}
	opened := make(chan struct{})
	defer close(opened)
	w.process, err = a.machine.Open(r.Library, transport.Options{KeepOutput: r.KeepOutput, OnFlood: func() {
		<-opened
		w.flooded.Store(true)
		w.process.Kill()
	}})
	if err != nil {
		return nil, err
	}
	w.requests, w.replies = newMessages(&chunks{next: w.input.take}), newMessages(w.process)
	return w, nil
}

func (w *relay) kill() {
	w.killed.Store(true)
	w.input.close()
	w.process.Kill()
}

// run serves the worker until it ends, and then tells the host how it has ended.
func (w *relay) run() {
	defer w.process.Close()
	stopSamples := make(chan struct{})
	go w.sendSamples(stopSamples)
	if w.pass(new(worker.Greeting), new(worker.Greeting)) && w.pass(new(worker.Start), new(worker.Ready)) {
		w.passJobs()
	}
	w.setBusy(time.Time{})
	close(stopSamples)

	e := &end{Exit: w.process.Wait(), Activity: w.process.Activity(), Flooded: w.flooded.Load()}
	if !w.killed.Load() && slices.Contains([]string{"SIGHUP", "SIGINT", "SIGTERM", "SIGKILL"}, e.Exit.Signal) {
		// If the target is shutting down, the signal reaches the agent a moment later. Then this is no crash.
		time.Sleep(500 * time.Millisecond)
	}
	e.Dumps, e.TooLarge = w.process.Dumps(w.jobBegan)
	w.send(event{End: e})
}

// pass passes on one request and its reply. It returns false if the worker has ended.
func (w *relay) pass(request, reply any) bool {
	encoded, err := w.requests.next(request)
	return err == nil && w.exchange(encoded, reply)
}

func (w *relay) passJobs() {
	for dropAhead := false; ; {
		var job worker.Job
		encoded, err := w.requests.next(&job)
		if err != nil {
			return
		}
		if job.Ahead && dropAhead {
			continue
		}
		if job.Answer == nil {
			w.jobBegan = time.Now()
			w.process.Output().Reset()
		}
		var reply worker.Reply
		if !w.exchange(encoded, &reply) {
			return
		}
		dropAhead = reply.CancelsAhead()
	}
}

func (w *relay) exchange(request []byte, reply any) bool {
	w.setBusy(time.Now())
	if _, err := w.process.Write(request); err != nil {
		return false
	}
	encoded, err := w.replies.next(reply)
	if err != nil {
		return false
	}
	w.setBusy(time.Time{})
	w.send(event{Reply: encoded})
	return true
}

// send sends a reply or an end, after the files that the worker has written.
func (w *relay) send(e event) {
	e.ID, e.Tail, e.Printed = w.id, w.process.Output().Tail(), w.process.Output().Take()
	w.agent.sendFiles()
	w.agent.send(e)
}

func (w *relay) setBusy(since time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.busySince = since
}

func (w *relay) sendSamples(stop <-chan struct{}) {
	for ticks := time.Tick(samplePeriod); ; {
		select {
		case <-stop:
			return
		case <-ticks:
			w.sendSample()
		}
	}
}

// sendSample holds the lock, so that no sample follows the reply to the request that it is about.
func (w *relay) sendSample() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.busySince.IsZero() && time.Since(w.busySince) > samplePeriod/2 {
		p := w.process
		w.agent.send(event{ID: w.id, Sample: &sample{p.Activity(), p.ProcessorTime(), p.IsRunnable()}})
	}
}

// messages splits a stream of gob into its messages.
type messages struct {
	decoder *gob.Decoder
	read    bytes.Buffer
}

func newMessages(stream io.Reader) *messages {
	m := new(messages)
	buffered := bufio.NewReader(stream)
	// A decoder reads no further than it must if it gets an io.ByteReader. It calls only Read.
	m.decoder = gob.NewDecoder(struct {
		io.Reader
		io.ByteReader
	}{io.TeeReader(buffered, &m.read), buffered})
	return m
}

// next decodes a message, and also returns its bytes. They are valid until the next call.
func (m *messages) next(message any) ([]byte, error) {
	m.read.Reset()
	err := m.decoder.Decode(message)
	return m.read.Bytes(), err
}

// chunks reads the slices that next gives, until it returns false.
type chunks struct {
	next func() ([]byte, bool)
	rest []byte
}

func (c *chunks) Read(p []byte) (int, error) {
	for len(c.rest) == 0 {
		var ok bool
		if c.rest, ok = c.next(); !ok {
			return 0, io.EOF
		}
	}
	n := copy(p, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}
