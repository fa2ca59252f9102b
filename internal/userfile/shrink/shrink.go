// Package shrink makes a user's failing kernel and its inputs small. C-Vise proposes smaller sources. One is taken only
// if the driver still fails in the same way, and neither clang nor Oclgrind finds undefined behaviour in it.
package shrink

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/userfile"
	"clconform/internal/userfile/referee"
	"clconform/reports"
)

// Failure is a case from a user's file that a device fails.
type Failure struct {
	Case     harness.Case
	Settings harness.Settings
	Result   reports.Result
	Device   isolate.Config
	Referee  *referee.Referee
}

// Missing returns what the host lacks for shrinking, or "".
func Missing(r *referee.Referee) string {
	if runtime.GOOS == "windows" {
		return "shrinking does not work on Windows yet"
	}
	if _, err := exec.LookPath(cviseProgram); err != nil {
		return "C-Vise is not installed"
	}
	if !r.Oclgrind.IsInstalled() {
		return "Oclgrind is not installed"
	}
	return ""
}

// shrinker holds the state of one search.
type shrinker struct {
	Failure
	ctx    context.Context
	worker *isolate.Worker
	// description is that of the first launch. Its names stay with the arguments, even when their indices change.
	description userfile.Description
	// unchecked is what Oclgrind could not check in the latest launch. It may not check less in a smaller one.
	unchecked string
	patience  time.Duration // for one launch on Oclgrind, since a smaller kernel may never end

	// accepted has each job that was taken, the smallest last. Their tests have no arg_out.
	accepted []userfile.Job
}

func (s *shrinker) current() userfile.Job { return s.accepted[len(s.accepted)-1] }

// Shrink returns a smaller job that fails in the same way, with expected values if it has a launch. The error says why
// there is none.
func Shrink(ctx context.Context, f Failure, limit time.Duration) (userfile.Job, error) {
	// The inputs get the last tenth of the time, since a small kernel needs less of them.
	finishing, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	searching, cancel := context.WithTimeout(ctx, limit-limit/10)
	defer cancel()
	s := &shrinker{Failure: f, ctx: searching, worker: isolate.NewWorker(f.Device), patience: f.Device.Timeout}
	defer s.worker.Close()
	if err := s.begin(userfile.Decode(f.Case.File.Input())); err != nil {
		return userfile.Job{}, err
	}
	s.shrinkInputs()
	s.preprocess()
	if err := s.runCVise(passes); err != nil && searching.Err() == nil {
		return userfile.Job{}, err
	}
	s.ctx = finishing
	s.shrinkInputs()
	s.ctx = ctx
	_ = s.runCVise(formatting) // a source that is not formatted still shows the fault
	return s.confirmed()
}

// confirmed returns a small one of the accepted jobs that the referee too blames on the driver. The search itself
// trusts Oclgrind's results, and does not ask how much rounding or the order of work-items can change them. A judgement
// is slow, so this goes back in ever longer steps.
func (s *shrinker) confirmed() (userfile.Job, error) {
	for back := 0; back < len(s.accepted); back = 2*back + 1 {
		j := s.accepted[len(s.accepted)-1-back]
		if j.Test == nil {
			return j, nil
		}
		j.Test = renumbered(j.Test)
		judged, err := s.Referee.Judge(s.ctx, s.worker, j.In(s.Case), s.Settings)
		if err != nil {
			return j, err
		}
		if s.isSameFault(judged.Result) {
			return userfile.Decode(judged.Case.File.Input()), nil
		}
	}
	return userfile.Job{}, errors.New("the reference confirms no smaller kernel")
}

func (s *shrinker) isSameFault(r reports.Result) bool {
	return r.Status == s.Result.Status && r.Cause == s.Result.Cause && r.Said == s.Result.Said
}
