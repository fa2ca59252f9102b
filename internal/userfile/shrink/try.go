package shrink

import (
	"errors"
	"time"

	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
	"clconform/internal/userfile/referee"
)

// This file decides whether a smaller job still shows the fault.

// begin finds the first job to accept. That is the program alone if its build shows the fault. Otherwise it is the
// launch with as few work-groups as can be, because Oclgrind is slow.
func (s *shrinker) begin(original userfile.Job) error {
	if original.Binary != nil {
		return errors.New("the program has no source")
	}
	program := original
	program.Test = nil
	if s.try(program) {
		return nil
	}
	if original.Test == nil {
		return errors.New("the fault does not repeat")
	}
	j := original
	j.Test = referee.WithoutExpectations(original.Test)
	described := j
	described.Describe = true
	first, err := s.Referee.OnReference(s.ctx, s.Case, described, s.Settings)
	if err != nil || first.Observation == nil {
		return errors.New("the reference cannot run it")
	}
	s.description = first.Description
	j.Test, _ = referee.Expecting(j.Test, first.Observation)
	for _, smaller := range growingRanges(j) {
		if s.try(smaller) {
			return nil
		}
	}
	return errors.New("the fault does not show against Oclgrind's results, or Oclgrind cannot run the kernel")
}

// try accepts a job if it shows the fault and has no undefined behaviour.
func (s *shrinker) try(j userfile.Job) bool {
	judged, began := j, time.Now()
	var simulated referee.Simulation
	if j.Test != nil {
		var err error
		simulated, err = s.Referee.Oclgrind.Simulate(s.ctx, s.Case, j, s.Settings, s.patience)
		checksLess := len(s.accepted) > 0 && simulated.Unchecked != "" && simulated.Unchecked != s.unchecked
		if err != nil || simulated.Mistake != "" || simulated.Observation == nil || checksLess {
			return false
		}
		simulated.Description = s.description
		var expected []piglit.Argument
		judged.Test, expected = referee.Expecting(j.Test, simulated.Observation)
		judged.Test.Out = expected
	}
	simulating := time.Since(began)
	outcome, err := s.worker.Run(s.ctx, judged.In(s.Case), s.Settings)
	if err != nil || !s.isSameFault(outcome.Result) {
		return false
	}
	s.accepted, s.unchecked = append(s.accepted, j), simulated.Unchecked
	s.patience = min(s.patience, time.Second+4*simulating)
	return true
}
