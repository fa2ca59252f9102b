package isolate

import (
	"context"
	"reflect"

	"clconform/harness"
	"clconform/internal/isolate/worker"
	"clconform/internal/spirv"
)

// Most cases take less time than a round trip to a remote target. So its workers get their next jobs ahead of time.
// They still run one job at a time, and drop the rest after any result that the supervisor may want to act on.

// MaxAhead is the most jobs that a worker gets before their turn.
const MaxAhead = 16

// Planned is a call of [Worker.Run] that is likely to come.
type Planned struct {
	Case     harness.Case
	Settings harness.Settings
}

// Plan tells which calls of Run will follow the next one, if all the cases pass. A wrong plan costs a new process.
func (w *Worker) Plan(calls []Planned) { w.planned = calls }

// jobsAhead uses up the plan, and gives the jobs of it that the process does not have yet.
func (w *Worker) jobsAhead() (jobs []worker.Job) {
	planned := w.planned
	w.planned = nil
	if w.cautious > 0 || w.config.Device.retries.arePending() {
		w.cautious = max(w.cautious-1, 0)
		return nil
	}
	sent := max(len(w.process.ahead)-1, 0) // the first is the current job
	for _, call := range planned[min(sent, len(planned)):] {
		if call.Case.Batched && w.config.knownFaults.batchDeath(call.Case.Program) != nil {
			break
		}
		jobs = append(jobs, w.jobOf(call.Case, call.Settings))
	}
	return jobs
}

// canTake tells whether a job is the next that the process will answer.
func (p *process) canTake(job worker.Job) bool {
	if len(p.ahead) == 0 {
		return true
	}
	// Another worker may have used up the pictures of a group meanwhile. A few more do no harm.
	job.Settings.Pictures = p.ahead[0].Settings.Pictures
	return reflect.DeepEqual(job, p.ahead[0])
}

// runJob gets the outcome of a job that the process can take, and sends more jobs ahead. Meanwhile it runs the host's
// compilers for the worker. Its error is that of [exchange].
func (p *process) runJob(ctx context.Context, job worker.Job, more []worker.Job, l limit) (harness.Outcome, error) {
	var unsent []worker.Job
	if len(p.ahead) == 0 {
		unsent = append(unsent, job)
	} else {
		p.ahead = p.ahead[1:]
	}
	p.ahead = append(p.ahead, more...)
	for _, later := range more {
		later.Ahead = true
		unsent = append(unsent, later)
	}
	for {
		var reply worker.Reply
		if err := exchangeAll(ctx, p, unsent, &reply, l); err != nil {
			return harness.Outcome{}, err
		}
		if reply.CancelsAhead() {
			p.ahead = nil
		}
		if reply.Question == nil {
			return reply.Outcome, nil
		}
		answer := spirv.Respond(*reply.Question, job.Settings.SPIRVCompiler)
		unsent = []worker.Job{{Answer: &answer}}
	}
}
