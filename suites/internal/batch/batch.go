// Package batch judges a function in a kernel that it shares with others, since a kernel costs a compiler many times
// what one more call in it does. A failure is still blamed on one function alone.
package batch

import (
	"errors"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/pattern"
)

// Findings are the checks of one kernel, which may yet be set aside.
type Findings struct {
	right         int
	wrong, warned []mistake
}

type mistake struct {
	cause   string
	explain func() harness.Check
}

// Right counts an acceptable value.
func (f *Findings) Right() { f.right++ }

// Wrong counts a failure.
func (f *Findings) Wrong(cause string, explain func() harness.Check) {
	f.wrong = append(f.wrong, mistake{cause, explain})
}

// Warn counts a warning.
func (f *Findings) Warn(cause string, explain func() harness.Check) {
	f.warned = append(f.warned, mistake{cause, explain})
}

func (f Findings) report(t *harness.T) {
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

// reportAs gives all the failures one cause.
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
	Self F
	All  []F // the batch's functions, as far as the device claims them
	// Name is that of a function's case, or the leading segments of those of its cases.
	Name func(F) string
	// Shared builds a kernel of some of the functions, and numbers them from 0.
	Shared func([]F) (*cl.Kernel, error)
	Own    func() *cl.Kernel
	// Try launches a kernel in which the function has that number, with the same inputs each time.
	Try func(k *cl.Kernel, which int) Findings
}

// Run tries a shared kernel first, and the function's own if anything is amiss there.
func (m Member[F]) Run(t *harness.T) {
	switch settings := t.Settings(); {
	case settings.Alone:
		m.Try(m.Own(), 0).report(t)
	case settings.Together != nil:
		functions := m.named(settings.Together)
		m.Try(harness.Must(m.Shared(functions)), slices.Index(functions, m.Self)).report(t)
	default:
		m.runShared(t)
	}
}

// named gives the function itself and those of some cases.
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
			together.report(t)
			return
		}
	}
	m.Try(m.Own(), 0).report(t)
	if !t.Failed() {
		together.reportAs(t, "a function is right alone, but wrong in a kernel of several tests")
	}
}

// largestKernel halves a batch that does not build, and gives nil if that leaves the member alone. The function to
// blame has a case of its own. If there is none, because both halves build, the batch fails.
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
		first, second := functions[:len(functions)/2], functions[len(functions)/2:]
		_, byDriver := errors.AsType[*cl.Error](err) // or else the SPIR-V front end made no module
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
