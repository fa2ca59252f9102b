package memory

import (
	"slices"

	"clconform/reference/lifecycle"
)

// This file connects a sequence to package lifecycle, which has the state of its programs, its kernels and its context.
// It has the rules that involve both those objects and the sequence's commands or memory.

// Programs gives the state of the programs and kernels after the steps so far. The caller must not add calls to it.
func (m *Model) Programs() *lifecycle.Model { return &m.programs }

// LastLaunch gives the step that last set the memory arguments of a kernel object, or of the kernel that it is a clone
// of. It is the zero Step if there is none.
func (m *Model) LastLaunch(kernel StepID) Step { return m.launches[lifecycle.ID(kernel)] }

var errNeedsContext = invalid("it needs the context, which the host has released")

// needsContext tells whether the host needs the context to free an object. With CL_MEM_USE_HOST_PTR it must first
// finish the context's work.
func (o Object) needsContext() bool { return o.Kind.IsPointer() || o.Source == Used }

func (m *Model) checkPrograms(step Step) error {
	switch {
	case (step.Op == Hold || step.Op == Signal) && !m.programs.HasContext():
		return errNeedsContext
	case step.Using != 0:
		if kernel, usable := m.programs.Kernel(lifecycle.ID(step.Using)); !usable || kernel.Argument == 0 {
			return invalid("there is no kernel %d whose argument is set", step.Using)
		}
	case step.Call.Op == lifecycle.ReleaseContext && slices.ContainsFunc(m.Objects, Object.needsContext):
		return invalid("an object needs the context until the end")
	case step.Call.Op == lifecycle.Clone:
		if last := m.launches[step.Call.Of]; m.released[last.From.Object] || m.released[last.To.Object] {
			return unspecified("an argument of the kernel has been released")
		}
	}
	if step.Op != ProgramCall {
		return nil
	}
	_, err := m.programs.Predict(lifecycle.ID(step.ID), step.Call)
	return err
}

// blocksBuild tells whether an earlier command must be complete before a call. A released kernel stays attached to its
// program while a command needs it, and a build would then be refused.
func (m *Model) blocksBuild(earlier Step, call lifecycle.Call) bool {
	if call.Op != lifecycle.Build && call.Op != lifecycle.Compile || earlier.Using == 0 {
		return false
	}
	kernel, _ := m.programs.Kernel(lifecycle.ID(earlier.Using))
	return kernel.Program == call.Of && !m.programs.HasKernels(call.Of)
}

// call applies a ProgramCall step, which checkPrograms has accepted.
func (m *Model) call(step Step) lifecycle.Result {
	result, _ := m.programs.Add(lifecycle.ID(step.ID), step.Call)
	if step.Call.Op == lifecycle.Clone {
		m.launches[lifecycle.ID(step.ID)] = m.launches[step.Call.Of]
	}
	return result
}
