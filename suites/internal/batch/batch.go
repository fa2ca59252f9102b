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
	Index, Count int // its number among the batch's functions
	// Shared builds a kernel of the functions from first up to end, and numbers them from 0.
	Shared func(first, end int) (*cl.Kernel, error)
	Own    func() *cl.Kernel
	// Try launches a kernel in which the function has that number, with the same inputs each time.
	Try func(k *cl.Kernel, which int) Findings
}

// Run tries a shared kernel first, and the function's own if anything is amiss there.
func (m Member) Run(t *harness.T) {
	if t.Settings().Alone {
		m.Try(m.Own(), 0).report(t)
		return
	}
	k, first := m.largestKernel(t)
	var together Findings
	if k != nil {
		if together = m.Try(k, m.Index-first); len(together.wrong) == 0 {
			together.report(t)
			return
		}
	}
	if m.Try(m.Own(), 0).report(t); !t.Failed() {
		together.reportAs(t, "a function is right alone, but wrong in a kernel of several tests")
	}
}

// largestKernel halves a batch that does not build, and gives nil if that leaves the member alone. The function to
// blame has a case of its own. If there is none, because both halves build, that is a warning.
func (m Member) largestKernel(t *harness.T) (k *cl.Kernel, first int) {
	builds := func(first, end int) bool {
		_, err := m.Shared(first, end)
		return err == nil
	}
	for end := m.Count; end-first > 1; {
		k, err := m.Shared(first, end)
		if err == nil {
			return k, first
		}
		middle := (first + end) / 2
		_, byDriver := errors.AsType[*cl.Error](err) // or else the SPIR-V front end made no module
		if byDriver && builds(first, middle) && builds(middle, end) {
			t.Advise(func() {
				t.Check(harness.Check{
					Cause: "a function builds alone, but not in a kernel of several tests",
					Got:   harness.Finding{Seen: err.Error(), Acceptable: "a build"},
				})
			})
		}
		if m.Index < middle {
			end = middle
		} else {
			first = middle
		}
	}
	return nil, 0
}
