// Package batch tests a built-in function in a kernel that it shares with others, because compiling a kernel takes far
// longer than compiling one more call in it. A function that fails there is run again in a kernel of its own, so that a
// failure is reported only for the function that has it.
package batch

import (
	"errors"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/pattern"
)

// Findings are the results of the checks on one kernel. They are collected first and reported later, because they are
// discarded if the function is run again in its own kernel.
type Findings struct {
	right         int
	wrong, warned []finding
}

type finding struct {
	cause   string
	explain func() harness.Check
}

// Right counts an acceptable value.
func (f *Findings) Right() { f.right++ }

// Wrong counts a failure.
func (f *Findings) Wrong(cause string, explain func() harness.Check) {
	f.wrong = append(f.wrong, finding{cause, explain})
}

// Warn counts a warning.
func (f *Findings) Warn(cause string, explain func() harness.Check) {
	f.warned = append(f.warned, finding{cause, explain})
}

// Report passes the findings on to the case.
func (f Findings) Report(t *harness.T) {
	t.Right(f.right)
	for _, m := range f.wrong {
		t.WrongBy(m.cause, m.explain)
	}
	t.Advise(func() {
		for _, m := range f.warned {
			t.WrongBy(m.cause, m.explain)
		}
	})
}

// reportAs reports all the failures under one cause.
func (f Findings) reportAs(t *harness.T, cause string) {
	for _, m := range f.wrong {
		t.WrongBy(cause, func() harness.Check {
			check := m.explain()
			check.Cause = cause
			return check
		})
	}
}

// Member is one function of a batch. F describes a function.
type Member[F comparable] struct {
	Self F   // the function that the current case checks
	All  []F // the functions of the batch that the device supports
	// Name returns the name of a function's case, or the prefix of the names of its cases.
	Name func(F) string
	// Shared builds a kernel of some of the functions, and numbers them from 0.
	Shared func([]F) (*cl.Kernel, error)
	// Symbol, if set, gives the name by which the log of a failed build would mention a function.
	Symbol func(F) string
	// Own builds a kernel with only the function Self.
	Own func() *cl.Kernel
	// Try launches a kernel in which the function has the number which. It uses the same inputs each time.
	Try func(k *cl.Kernel, which int) Findings
}

// Run tries a shared kernel first. If anything fails there, it tries the function's own kernel. The run's settings may
// instead ask for the own kernel only (Alone), or for a kernel with certain other cases (Together).
func (m Member[F]) Run(t *harness.T) {
	switch settings := t.Settings(); {
	case settings.Alone:
		m.Try(m.Own(), 0).Report(t)
	case settings.Together != nil:
		functions := m.named(settings.Together)
		m.Try(harness.Must(m.Shared(functions)), slices.Index(functions, m.Self)).Report(t)
	default:
		m.runShared(t)
	}
}

// named returns the function itself and the functions of the given cases.
func (m Member[F]) named(cases []string) []F {
	return slices.DeleteFunc(slices.Clone(m.All), func(f F) bool {
		return f != m.Self && !slices.ContainsFunc(cases, pattern.Parse(m.Name(f)).Matches)
	})
}

func (m Member[F]) runShared(t *harness.T) {
	var together Findings
	if k, functions := m.largestKernel(t); k != nil {
		together = m.Try(k, slices.Index(functions, m.Self))
		if len(together.wrong) == 0 {
			together.Report(t)
			return
		}
	}
	m.Try(m.Own(), 0).Report(t)
	if !t.Failed() {
		together.reportAs(t, "a function is right alone, but wrong in a kernel of several tests")
	}
}

// byMention splits the functions into those that the error of a build mentions, and the others.
func (m Member[F]) byMention(functions []F, buildErr error) (mentioned, others []F) {
	log := buildErr.Error()
	for _, f := range functions {
		if m.Symbol != nil && strings.Contains(log, m.Symbol(f)) {
			mentioned = append(mentioned, f)
		} else {
			others = append(others, f)
		}
	}
	return mentioned, others
}

// largestKernel builds the batch. If that fails, it splits the batch in two, keeps the part that has Self and tries
// again. It returns nil when only Self is left, or if Self does not build. The function that breaks the build fails in
// its own case. If both parts build, no single function is the cause, and the batch fails.
func (m Member[F]) largestKernel(t *harness.T) (*cl.Kernel, []F) {
	builds := func(functions []F) bool {
		_, err := m.Shared(functions)
		return err == nil
	}
	for functions := m.All; len(functions) > 1; {
		k, err := m.Shared(functions)
		if err == nil {
			return k, functions
		}
		first, second := m.byMention(functions, err)
		if slices.Contains(first, m.Self) && !builds([]F{m.Self}) {
			break
		}
		if len(first) == 0 || len(second) == 0 {
			first, second = functions[:len(functions)/2], functions[len(functions)/2:]
		}
		// Any other error comes from the host's compiler from OpenCL C to SPIR-V.
		_, byDriver := errors.AsType[*cl.Error](err)
		if byDriver && builds(first) && builds(second) {
			t.FailBatch(err)
		}
		functions = second
		if slices.Contains(first, m.Self) {
			functions = first
		}
	}
	return nil, nil
}
