// Package referee decides whose fault the result of a user's kernel is: the driver's, the kernel's, or nobody's. It
// asks a reference driver what the result should be, and the simulator Oclgrind whether the kernel is sound.
package referee

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/transport"
	"clconform/internal/userfile"
	"clconform/reports"
)

// Referee is safe for concurrent use.
type Referee struct {
	reference *isolate.Config // nil if there is none
	file      string          // the reference's driver, as the user named it
	Oclgrind  *Oclgrind

	mu   sync.Mutex
	idle []*isolate.Worker // those of the reference
}

// noLayers keeps the run's layers from a driver whose results are trusted.
const noLayers = transport.LayersVariable + "="

// New makes a referee whose reference is the default device of a driver. With no driver, it only asks Oclgrind.
func New(ctx context.Context, driver string, timeout time.Duration) (*Referee, error) {
	if driver == "" {
		return &Referee{Oclgrind: FindOclgrind(timeout)}, nil
	}
	config, err := open(ctx, driver, timeout, noLayers)
	r := Trusting(config)
	r.file = driver
	return r, err
}

// Trusting makes a referee whose reference is a device.
func Trusting(reference isolate.Config) *Referee {
	return &Referee{reference: &reference, Oclgrind: FindOclgrind(reference.Timeout)}
}

// open finds the default device of a driver that has these variables in its environment.
func open(ctx context.Context, driver string, timeout time.Duration, variables ...string) (isolate.Config, error) {
	const loading = 30 * time.Second
	inventory, err := isolate.SurveyOn(ctx, transport.Local{Variables: variables}, driver, loading)
	if err != nil {
		return isolate.Config{}, err
	}
	devices, err := inventory.Select("")
	if err != nil {
		return isolate.Config{}, err
	}
	return inventory.Config(devices[0], timeout), nil
}

// HasReference reports whether there is a reference. r may be nil.
func (r *Referee) HasReference() bool { return r != nil && r.reference != nil }

// Name names the reference's device and driver, or is "" if there is none. r may be nil.
func (r *Referee) Name() string {
	if !r.HasReference() {
		return ""
	}
	return r.reference.Device.Identity().String()
}

// Flags are those that give this reference again. r may be nil.
func (r *Referee) Flags() []string {
	if !r.HasReference() {
		return nil
	}
	return []string{"--reference", r.file}
}

// Close ends the workers of the reference and of Oclgrind.
func (r *Referee) Close() {
	for _, w := range r.idle {
		w.Close()
	}
	for _, w := range r.Oclgrind.workers {
		w.Close()
	}
}

// Launch is the outcome of a job on one device.
type Launch struct {
	harness.Outcome
	*userfile.Observation // nil unless the kernel has run to its end
}

// Observe runs a job in place of the case's own, and gets its results.
func Observe(
	ctx context.Context, w *isolate.Worker, c harness.Case, j userfile.Job, s harness.Settings,
) (l Launch, err error) {
	j.Observe = true
	l.Outcome, err = w.Run(ctx, j.In(c), s)
	l.Observation = userfile.TakeObservation(&l.Outcome)
	return l, err
}

// OnReference is [Observe] on the reference.
func (r *Referee) OnReference(ctx context.Context, c harness.Case, j userfile.Job, s harness.Settings) (Launch, error) {
	r.mu.Lock()
	w := isolate.NewWorker(*r.reference)
	if last := len(r.idle) - 1; last >= 0 {
		w, r.idle = r.idle[last], r.idle[:last]
	}
	r.mu.Unlock()
	l, err := Observe(ctx, w, c, j, s)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, w)
	return l, err
}

// why says in one line how a launch has ended.
func (l Launch) why() string {
	line, _, _ := strings.Cut(l.Result.Message, "\n")
	if said := l.Result.Said; !strings.Contains(line, said) {
		line += ": " + said
	}
	return fmt.Sprintf("%s: %s", l.Result.Status, line)
}

// blameKernel turns an outcome into that of a bad file.
func blameKernel(o harness.Outcome, mistake string) harness.Outcome {
	r := o.Result
	return harness.Outcome{Result: reports.Result{
		Kind: r.Kind, Device: r.Device, Name: r.Name, Seconds: r.Seconds,
		Status: reports.Error, Cause: reports.BadFile, Message: mistake,
	}}
}

// excuse turns an outcome into a warning. Its message, if it has one, follows the explanation.
func excuse(o harness.Outcome, cause, explanation string) harness.Outcome {
	r := &o.Result
	r.Status, r.Cause, r.Symptom, r.Harm, r.Said = reports.Warn, cause, "", "", ""
	_, details, _ := strings.Cut(r.Message, "\n")
	r.Message = strings.TrimSpace(cause + "\n" + explanation + "\n" + details)
	return o
}
