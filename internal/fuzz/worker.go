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

// request asks a worker for one of three things.
type request struct {
	Survey bool
	Saved  []byte // a program to check, in Batch.Mode
	Batch  Batch  // or else the seeds to check
}

// reply is attached to the outcome of a request.
type reply struct {
	Survey   []byte
	Coverage Coverage
}

// replyFile names the reply among the files of an outcome, which may also hold a driver's dumps.
const replyFile = "reply.json"

// Served is the test that workers must know to take part in a campaign on the target.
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
	case r.Saved != nil:
		target.CheckSaved(t, r.Saved, r.Batch.Mode)
	default:
		answer.Coverage = target.CheckSeeds(t, r.Batch)
	}
	t.Attach(replyFile, harness.Must(json.Marshal(answer)))
}

// client is the campaign's end of a worker. A driver's fault is a result; one of our own is an error.
type client struct {
	target   Target
	settings harness.Settings
	worker   *isolate.Worker
}

func (c client) ask(ctx context.Context, r request) (reports.Result, reply, error) {
	var answer reply
	input, err := json.Marshal(r)
	if err != nil {
		return reports.Result{}, answer, err
	}
	name, rule := c.target.Case()
	c.settings.Input = input
	outcome, err := c.worker.Run(ctx, harness.Case{Name: name, Rule: rule}, c.settings)
	if err != nil {
		return outcome.Result, answer, err
	}
	if outcome.Result.Status == reports.Error {
		return outcome.Result, answer, errors.New(outcome.Result.Message)
	}
	for _, file := range outcome.Files {
		if file.Name == replyFile {
			err = json.Unmarshal(file.Content, &answer)
		}
	}
	return outcome.Result, answer, err
}

func (c client) survey(ctx context.Context) ([]byte, error) {
	result, answer, err := c.ask(ctx, request{Survey: true})
	if err == nil && result.Status != reports.Pass {
		err = fmt.Errorf("the driver cannot be queried: %s", result.Message)
	}
	return answer.Survey, err
}

func (c client) checkSeeds(ctx context.Context, b Batch) (reports.Result, Coverage, error) {
	result, answer, err := c.ask(ctx, request{Batch: b})
	if result.Status == reports.Skip {
		return result, Coverage{Skipped: b.Count}, err
	}
	return result, answer.Coverage, err
}

func (c client) check(ctx context.Context, p Program, mode harness.BuildMode) (reports.Result, error) {
	saved, err := p.Save()
	if err != nil {
		return reports.Result{}, err
	}
	result, _, err := c.ask(ctx, request{Saved: saved, Batch: Batch{Mode: mode}})
	return result, err
}
