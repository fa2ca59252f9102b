// Package batch judges a function in a kernel that it shares with others, since a kernel costs a compiler many times
// what one more call in it does. A failure is still blamed on one function alone.
package batch

import (
	"errors"

	"clconform/harness"
	"clconform/harness/cl"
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

// Member is one function of a batch.
type Member struct {
	Index, Count int // its number among those of the shared kernel
	Shared       func() (*cl.Kernel, error)
	Own          func() *cl.Kernel
	// Try launches a kernel in which the function has that number, with the same inputs each time.
	Try func(k *cl.Kernel, which int) Findings
}

// Run tries the shared kernel first, and the function's own if anything is amiss there. A batch that does not build may
// have another function to blame, whose own case fails, so that is only a warning here. A wrong result has no such excuse.
func (m Member) Run(t *harness.T) {
	if m.Count == 1 || t.Settings().Alone {
		m.Try(m.Own(), 0).report(t)
		return
	}
	var together Findings
	k, err := m.Shared()
	if err == nil {
		if together = m.Try(k, m.Index); len(together.wrong) == 0 {
			together.report(t)
			return
		}
	}
	m.Try(m.Own(), 0).report(t)
	_, refused := errors.AsType[*cl.Error](err) // or else the SPIR-V front end made no module, which says nothing
	switch {
	case t.Failed():
	case refused:
		t.Advise(func() { t.Code("a function builds alone, but not in a kernel of several tests", "", err, cl.Success) })
	case err == nil:
		together.reportAs(t, "a function is right alone, but wrong in a kernel of several tests")
	}
}
