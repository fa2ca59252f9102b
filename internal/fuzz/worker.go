package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/reports"
)

// request asks a worker (the child process that holds the driver) to query the device, to check a saved program, or to
// check the programs of a batch of seeds.
type request struct {
	Survey bool     // only query the device
	Saved  []byte   // a program to check, in Batch.Mode
	Build  [][]byte // the saved programs that share its build, for a [SYCLTarget]
	Batch  Batch    // the seeds to check, if Survey and Saved are not set
}

// reply is attached to the outcome of a request.
type reply struct {
	Survey   []byte // the target's description of the device
	Coverage Coverage
}

// replyFile names the reply among the files of an outcome, which may also hold a driver's dumps.
const replyFile = "reply.json"

// Served returns the test that handles a campaign's requests in a worker. It is not in the catalogue.
func Served(target Target) harness.Declaration {
	name, rule := target.Case()
	return harness.Test[struct{}]{
		Name: name,
		Rule: rule,
		Run:  func(t *harness.T, _ struct{}) { serve(t, target) },
	}
}

func serve(t *harness.T, target Target) {
	var r request
	harness.Do(json.Unmarshal(t.Settings().Input, &r))
	var answer reply
	switch {
	case r.Survey:
		answer.Survey = target.Survey(t)
		t.Right(1) // a case that checks nothing would be an error
	case r.Build != nil:
		target.(SYCLTarget).CheckAmong(t, r.Saved, r.Build)
	case r.Saved != nil:
		target.CheckSaved(t, r.Saved, r.Batch.Mode)
	default:
		answer.Coverage = target.CheckSeeds(t, r.Batch)
	}
	t.Attach(replyFile, harness.Must(json.Marshal(answer)))
}

// client sends a campaign's requests to a worker. It returns a fault of the driver as a result, and a bug in the suite
// as an error.
type client struct {
	target   Target
	settings harness.Settings
	worker   *isolate.Worker
}

// answer is the outcome of a request.
type answer struct {
	reports.Result
	reply
	subcase string // the subcase that failed
}

// CaseFor returns the case and the settings with which a worker checks one program.
func CaseFor(target Target, p Program, settings harness.Settings) (harness.Case, harness.Settings, error) {
	return caseInMode(target, p, settings.Build, settings)
}

func caseInMode(
	target Target, p Program, mode harness.BuildMode, settings harness.Settings,
) (harness.Case, harness.Settings, error) {
	saved, err := p.Save()
	if err != nil {
		return harness.Case{}, settings, err
	}
	return request{Saved: saved, Batch: Batch{Mode: mode}}.asCase(target, settings)
}

func (r request) asCase(target Target, settings harness.Settings) (_ harness.Case, _ harness.Settings, err error) {
	name, rule := target.Case()
	settings.Input, err = json.Marshal(r)
	// A larger batch gets as much time for each program as one of the usual size.
	return harness.Case{Name: name, Rule: rule, Patience: r.Batch.Count / batchSize}, settings, err
}

func (c client) ask(ctx context.Context, r request) (answer, error) {
	served, settings, err := r.asCase(c.target, c.settings)
	if err != nil {
		return answer{}, err
	}
	outcome, err := c.worker.Run(ctx, served, settings)
	a := answer{Result: outcome.Result, subcase: outcome.Subcase}
	if err != nil {
		return a, err
	}
	if a.Status == reports.Error {
		return a, errors.New(a.Message)
	}
	for _, file := range outcome.Files {
		if file.Name == replyFile {
			err = json.Unmarshal(file.Content, &a.reply)
		}
	}
	return a, err
}

func (c client) survey(ctx context.Context) ([]byte, error) {
	a, err := c.ask(ctx, request{Survey: true})
	if err == nil && a.Status != reports.Pass {
		err = fmt.Errorf("the driver cannot be queried: %s", a.Message)
	}
	return a.Survey, err
}

func (c client) checkSeeds(ctx context.Context, b Batch) (answer, error) {
	b.UntilFault = true
	a, err := c.ask(ctx, request{Batch: b})
	if a.Status == reports.Skip {
		a.Coverage = Coverage{Skipped: b.Count}
	}
	return a, err
}

func (c client) check(ctx context.Context, p Program, mode harness.BuildMode) (reports.Result, error) {
	return c.checkAmong(ctx, p, nil, mode)
}

func (c client) checkAmong(
	ctx context.Context, p Program, build [][]byte, mode harness.BuildMode,
) (reports.Result, error) {
	saved, err := p.Save()
	if err != nil {
		return reports.Result{}, err
	}
	a, err := c.ask(ctx, request{Saved: saved, Build: build, Batch: Batch{Mode: mode}})
	return a.Result, err
}
