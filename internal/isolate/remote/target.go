package remote

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/text/plain"
)

//go:embed start.sh
var startScript string

// DefaultWait is how long a lost target has to come back.
const DefaultWait = 5 * time.Minute

const (
	// A target counts as lost if it is silent for as long as Options.Wait, but within these limits.
	minSilence, maxSilence = 3 * time.Second, 30 * time.Second

	retryPause = time.Second
)

var (
	// ErrLost means that the link went down during a request. The next request waits for the target to come back.
	ErrLost = errors.New("the link to the target was lost")
	// ErrExecutable marks an executable for the target that cannot be read, or is of another version.
	ErrExecutable = errors.New("give --remote-executable this version of clconform, built for the target")
)

// Options say how to reach a target.
type Options struct {
	Command    string        // is run with one more argument, a shell command for the target
	Executable string        // the file to copy to the target, or empty for this program
	Reset      string        // a command that restarts a lost target, or empty
	Variables  []string      // for the workers, each as NAME=VALUE
	Wait       time.Duration // how long a lost target has to come back
	Version    string        // of this program
	Log        io.Writer     // gets a line when the target is lost, and when it is back
}

// Flags are the command-line flags that give these options again.
func (o Options) Flags() []string {
	flags := []string{"--remote", o.Command}
	if o.Executable != "" {
		flags = append(flags, "--remote-executable", o.Executable)
	}
	if o.Reset != "" {
		flags = append(flags, "--remote-reset", o.Reset)
	}
	for _, variable := range o.Variables {
		flags = append(flags, "--remote-env", variable)
	}
	if o.Wait != DefaultWait {
		flags = append(flags, "--remote-wait", o.Wait.String())
	}
	return flags
}

// forwarded are the host's variables that choose drivers and layers. The target gets them too.
var forwarded = []string{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", transport.LayersVariable}

// Target is the [transport.Transport] of another machine. It is safe for concurrent use.
type Target struct {
	Options
	Machine Machine

	ctx        context.Context // ends the link, and the wait for a lost target
	executable []byte
	setup      setup
	shares     shares

	mu     sync.Mutex
	link   *link
	gaveUp error
}

// Dial starts the agent on a target. It does not wait for a target that is down.
func Dial(ctx context.Context, options Options) (_ *Target, err error) {
	t := &Target{Options: options, ctx: ctx, setup: setup{Session: rand.Text()}}
	self, _ := os.Executable() // ReadFile reports it
	if t.executable, err = os.ReadFile(cmp.Or(options.Executable, self)); err != nil {
		return nil, fmt.Errorf("%w: %w", err, ErrExecutable)
	}
	for _, name := range forwarded {
		if value := os.Getenv(name); value != "" {
			t.setup.Variables = append(t.setup.Variables, name+"="+value)
		}
	}
	t.setup.Variables = slices.Concat(t.setup.Variables, options.Variables)
	t.link, t.Machine, err = t.connect()
	if err != nil && !errors.Is(err, ErrExecutable) {
		err = fmt.Errorf("clconform does not start on the target: %w\n"+
			"Check that `%s true` works, and that the executable is of this version and suits the target "+
			"(--remote-executable)", err, options.Command)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// connect runs the user's command, and greets the agent.
func (t *Target) connect() (*link, Machine, error) {
	var machine Machine
	sum := fmt.Sprintf("%x", sha256.Sum256(t.executable))
	// It is a simple command, so the user's may end in `env NAME=VALUE` or `sudo`.
	start := plain.Shell("sh", "-c", startScript, "sh", sum, strconv.Itoa(len(t.executable)))
	silenceLimit := min(max(t.Wait, minSilence), maxSilence)
	l, err := startLink(userCommand(context.Background(), t.Command, start), silenceLimit)
	if err != nil {
		return nil, machine, err
	}
	stop := context.AfterFunc(t.ctx, func() { l.fail(t.ctx.Err()) })
	output := bufio.NewReader(l)
	requests, events := gob.NewEncoder(l.input), gob.NewDecoder(output)
	if err = l.awaitAgent(output, t.executable); err == nil {
		err = t.greet(requests, events, &machine)
	}
	if err != nil {
		stop()
		if reason := l.close(err); !errors.Is(err, ErrExecutable) {
			err = reason
		}
		return nil, machine, err
	}
	go func() {
		defer stop()
		l.serve(requests, events, t.store)
	}()
	return l, machine, nil
}

func (t *Target) greet(requests *gob.Encoder, events *gob.Decoder, machine *Machine) error {
	var theirs greeting
	if err := events.Decode(&theirs); err != nil {
		return err
	}
	if theirs != greetingOf(t.Version) {
		return fmt.Errorf("the target's executable is another version of clconform (%q, and this is %q): %w",
			theirs.Version, t.Version, ErrExecutable)
	}
	if err := requests.Encode(t.setup); err != nil {
		return err
	}
	return events.Decode(machine)
}

func (t *Target) store(f *file) {
	if err := t.shares.store(f); err != nil {
		t.note("cannot save a file from the target: %v", err)
	}
}

func (t *Target) note(format string, args ...any) {
	fmt.Fprintln(t.Log, "clconform: warning:", plain.Line(fmt.Sprintf(format, args...)))
}

// currentLink gives a link that works. If the target is lost, it waits for it to come back.
func (t *Target) currentLink() (*link, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.gaveUp == nil && t.link.down() != nil {
		t.gaveUp = t.reconnect()
	}
	return t.link, t.gaveUp
}

func (t *Target) reconnect() error {
	reason := t.link.close(nil)
	// Ctrl-C reaches the user's command too, perhaps before it reaches this process.
	if err := t.pause(retryPause / 4); err != nil {
		return err
	}
	t.note("the target is lost (%v): waiting up to %v for it to come back", reason, t.Wait)
	deadline := time.Now().Add(t.Wait)
	if t.Reset != "" {
		t.reset(deadline)
	}
	for {
		l, _, err := t.connect()
		if err == nil {
			t.link = l
			fmt.Fprintln(t.Log, "clconform: note: the target is back")
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the target did not come back within %v (%w): "+
				"a run that has --out can be continued with --resume", t.Wait, err)
		}
		if err := t.pause(retryPause); err != nil {
			return err
		}
	}
}

func (t *Target) pause(d time.Duration) error {
	select {
	case <-t.ctx.Done():
	case <-time.After(d):
	}
	return t.ctx.Err()
}

// reset runs the user's command. If that fails, the target may still come back by itself.
func (t *Target) reset(deadline time.Time) {
	ctx, cancel := context.WithDeadline(t.ctx, deadline)
	defer cancel()
	var printed lastText
	cmd := userCommand(ctx, t.Reset)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	// A command that has left a process behind gives an error, although it has succeeded.
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		t.note("--remote-reset has failed (%v): %s", err, printed.String())
	}
}

// Close ends the agent and its workers. t may be nil.
func (t *Target) Close() {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.gaveUp = errors.New("the link is closed")
	_ = t.link.close(t.gaveUp)
}

// Drivers looks on the target. The file is one of the target's.
func (t *Target) Drivers(file string) (transport.Drivers, error) {
	e, err := t.ask(request{Drivers: &driversRequest{File: file}})
	return e.Drivers, err
}

// ask sends a request that is about no worker, and waits for its answer.
func (t *Target) ask(r request) (event, error) {
	l, err := t.currentLink()
	if err != nil {
		return event{}, err
	}
	c := l.newConnection()
	defer l.forget(c)
	return c.ask(r)
}

// Open starts a worker on the target. It does not take [transport.Options.Wrap].
func (t *Target) Open(library string, options transport.Options) (transport.Connection, error) {
	if options.Wrap != "" {
		return nil, errors.New("a worker on a remote target cannot be wrapped")
	}
	l, err := t.currentLink()
	if err != nil {
		return nil, err
	}
	c := l.newConnection()
	c.shares, c.onFlood = &t.shares, options.OnFlood
	if _, err := c.ask(request{Open: &openRequest{Library: library, KeepOutput: options.KeepOutput}}); err != nil {
		l.forget(c)
		return nil, err
	}
	return c, nil
}

// Path gives the name of the target's copy of a file or folder. What a worker writes there reaches the host before the
// worker's reply does.
func (t *Target) Path(file string) string {
	if file == "" {
		return ""
	}
	return path.Join(t.Machine.Shared, t.shares.add(file))
}
