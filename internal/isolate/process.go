package isolate

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// process is one child process of a Worker.
type process struct {
	transport.Connection
	wrapped  bool // it runs under the --wrap command, such as a debugger
	requests *gob.Encoder
	replies  *gob.Decoder

	mu         sync.Mutex
	killReason *death // set once the supervisor has killed the process
}

// start starts a process and waits until it is ready. If there is an error, no process is left.
func start(
	ctx context.Context, machine transport.Transport, request worker.Start, timeout time.Duration, debug Debug,
) (*process, worker.Ready, error) {
	var ready worker.Ready
	p, err := open(machine, request.Library, debug)
	if err != nil {
		return nil, ready, fmt.Errorf("cannot start a worker: %w", err)
	}
	var greeting worker.Greeting
	err = exchange(ctx, p, worker.OurGreeting, &greeting, limit{timeout: timeout})
	if err == nil && greeting != worker.OurGreeting {
		const format = "the worker is another version of clconform: its protocol is %d, and this program's is %d"
		err = fmt.Errorf(format, greeting.Protocol, worker.OurGreeting.Protocol)
	}
	if err == nil {
		err = exchange(ctx, p, request, &ready, limit{timeout: timeout})
	}
	if err == nil && ready.Problem != "" {
		err = errors.New(plain.Text(ready.Problem))
	}
	if err != nil {
		p.Close()
		return nil, ready, err
	}
	return p, ready, nil
}

func open(machine transport.Transport, library string, debug Debug) (p *process, err error) {
	p = &process{wrapped: debug.Wrap != ""}
	p.mu.Lock() // OnFlood must wait until the connection is set
	defer p.mu.Unlock()
	p.Connection, err = machine.Open(library, transport.Options{
		Wrap:       debug.Wrap,
		KeepOutput: debug.KeepOutput,
		OnFlood: func() {
			cause := fmt.Sprintf("the driver printed over %d MiB", transport.FloodLimit>>20)
			p.killFor(&death{status: reports.Crash, cause: cause})
		},
	})
	if err != nil {
		return nil, err
	}
	p.requests, p.replies = gob.NewEncoder(p.Connection), gob.NewDecoder(p.Connection)
	return p, nil
}

// killFor kills the process. If it is called again, the first reason stays.
func (p *process) killFor(reason *death) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.killReason == nil {
		p.killReason = reason
		p.Kill()
	}
}

// whyKilled is nil unless the supervisor has killed the process.
func (p *process) whyKilled() *death {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.killReason
}

// exchange sends a request and waits for its reply. Its error is the context's, or a *death.
func exchange[Request, Reply any](ctx context.Context, p *process, request Request, reply *Reply, l limit) error {
	watchdog := watch(p, l)
	stopWatchingContext := context.AfterFunc(ctx, func() { p.killFor(new(death)) })
	err := p.requests.Encode(request)
	if err == nil {
		err = p.replies.Decode(reply)
	}
	watchdog.stop(err == nil)
	stopWatchingContext()
	switch {
	case err == nil && p.whyKilled() == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	exit := p.Wait()
	if slices.Contains([]string{"SIGHUP", "SIGINT", "SIGTERM"}, exit.Signal) {
		// If the signal was sent to all processes, it reaches the supervisor a moment later. Then this is no crash.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
	return p.classify(exit)
}
