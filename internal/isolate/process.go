package isolate

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"clconform/internal/isolate/remote"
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
	ahead    []worker.Job // sent before their turn, and not yet answered

	mu         sync.Mutex
	killReason *death // set once the supervisor has killed the process
}

// start starts a process and waits until it is ready. If there is an error, no process is left.
func start(
	ctx context.Context, machine transport.Transport, request worker.Start, timeout time.Duration, debug Debug,
) (*process, worker.Ready, error) {
	for range maxLostStarts {
		if p, ready, err := startOnce(ctx, machine, request, timeout, debug); !errors.Is(err, remote.ErrLost) {
			return p, ready, err
		}
	}
	return nil, worker.Ready{}, fmt.Errorf("the target was lost %d times while the driver was loaded", maxLostStarts)
}

func startOnce(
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

// exchange sends a request and waits for its reply. Its error is the context's, remote.ErrLost, or a *death.
func exchange[Request, Reply any](ctx context.Context, p *process, request Request, reply *Reply, l limit) error {
	return exchangeAll(ctx, p, []Request{request}, reply, l)
}

// exchangeAll is like exchange, but sends any number of requests before it waits for the next reply.
func exchangeAll[Request, Reply any](ctx context.Context, p *process, requests []Request, reply *Reply, l limit) error {
	watchdog := watch(p, l)
	stopWatchingContext := context.AfterFunc(ctx, func() { p.killFor(new(death)) })
	var err error
	for i := 0; err == nil && i < len(requests); i++ {
		err = p.requests.Encode(requests[i])
	}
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
	if exit.Lost {
		return cmp.Or(ctx.Err(), remote.ErrLost)
	}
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
