package remote

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"clconform/internal/isolate/system"
	"clconform/internal/isolate/transport"
)

// Main serves a host and exits, if this process was started as the agent. Otherwise it returns at once.
func Main(version func() string) {
	if len(os.Args) != 2 || os.Args[1] != agentFlag {
		return
	}
	// Go would end the agent at its first write to a lost link, before it has removed its files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	fmt.Printf("\n%s\n", agentMarker)
	a := &agent{events: gob.NewEncoder(os.Stdout), workers: map[int]*relay{}}
	if err := a.serve(os.Stdin, version()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// agent is the target's end of a link.
type agent struct {
	machine transport.Local
	files   *mirror
	workers map[int]*relay
	running sync.WaitGroup

	sending sync.Mutex
	events  *gob.Encoder
}

// send ignores errors, because the requests end too when the link is lost.
func (a *agent) send(message any) {
	a.sending.Lock()
	defer a.sending.Unlock()
	_ = a.events.Encode(message)
}

func (a *agent) serve(input io.Reader, version string) error {
	requests := gob.NewDecoder(bufio.NewReader(input))
	a.send(greetingOf(version))
	var s setup
	if err := requests.Decode(&s); err != nil {
		return err
	}
	// The folder is chosen before TMPDIR can change.
	folder := filepath.Join(os.TempDir(), "clconform-files-"+s.Session)
	owner, err := takeOver(folder + ".owner")
	if err != nil {
		return err
	}
	a.files = newMirror(folder)
	defer func() {
		if !owner.isReplaced() {
			a.files.remove()
			_ = os.Remove(owner.file)
		}
	}()
	for _, variable := range s.Variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	a.send(Machine{
		Processor: system.Processor(), Cores: runtime.GOMAXPROCS(0), Environment: transport.Environment(),
		Shared: a.files.folder,
	})
	go a.beat()
	defer a.closeWorkers()
	ctx, endScripts := context.WithCancel(context.Background())
	defer endScripts()
	for {
		var r request
		if requests.Decode(&r) != nil {
			return nil // the host has gone
		}
		if err := a.handle(ctx, r); err != nil {
			return err
		}
	}
}

// ownership names the latest agent of a session in a file. After a fault of the network, the agent before it may not
// know that its link is lost, and its workers would go on using the device.
type ownership struct{ file, name string }

// takeOver makes this agent the latest. It exits once there is a later one, and so ends its workers.
func takeOver(file string) (ownership, error) {
	o := ownership{file, rand.Text()}
	if err := os.WriteFile(file, []byte(o.name), 0o600); err != nil {
		return o, err
	}
	go func() {
		for !o.isReplaced() {
			time.Sleep(heartbeatPeriod)
		}
		os.Exit(0)
	}()
	return o, nil
}

func (o ownership) isReplaced() bool {
	name, err := os.ReadFile(o.file)
	// A later agent removes the file when it ends.
	return errors.Is(err, os.ErrNotExist) || err == nil && string(name) != o.name
}

// beat shows the host that the target is alive. It also sends the files, so that the host has the record of a case that
// takes the target down.
func (a *agent) beat() {
	for range time.Tick(heartbeatPeriod) {
		a.send(event{})
		a.sendFiles()
	}
}

func (a *agent) sendFiles() { a.files.eachChanged(func(f *file) { a.send(event{File: f}) }) }

func (a *agent) handle(ctx context.Context, r request) error {
	w := a.workers[r.ID]
	switch {
	case r.File != nil:
		return a.files.add(r.File)
	case r.Drivers != nil:
		drivers, err := a.machine.Drivers(r.Drivers.File)
		a.send(event{ID: r.ID, Drivers: drivers, Failure: failureOf(err)})
	case r.Script != nil:
		a.running.Go(func() {
			status, err := r.Script.run(ctx)
			a.send(event{ID: r.ID, Status: status, Failure: failureOf(err)})
		})
	case r.Open != nil:
		w, err := a.open(r.ID, r.Open)
		a.send(event{ID: r.ID, Failure: failureOf(err)})
		if err == nil {
			a.workers[r.ID] = w
			a.running.Go(w.run)
		}
	case w == nil:
	case r.Kill:
		w.kill()
	case r.Close:
		w.kill()
		delete(a.workers, r.ID)
	default:
		w.input.put(r.Input)
	}
	return nil
}

func (a *agent) closeWorkers() {
	for _, w := range a.workers {
		w.kill()
	}
	a.running.Wait()
}
